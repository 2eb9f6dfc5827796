"""A dataset comes from the first source whose files all have the right checksums."""

import hashlib
import logging
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from mixtron.errors import InputError
from mixtron.sources import generated, local, remote
from mixtron.sources.registry import Dataset
from mixtron.sources.remote import UnavailableError
from mixtron.storage import atomic
from mixtron.storage.locks import file_lock

log = logging.getLogger(__name__)

_LARGEST_FILE = 1 << 28
_NOT_LOCAL = "it is not in the MIXTRON_DATA or NLTK folders"


def fetch(datasets: Mapping[str, Dataset], folder: Path) -> None:
    """Put each dataset's verified files in `folder/NAME`. One call does all, so conda runs once."""
    with file_lock(folder / ".lock"):
        for leftover in folder.glob(".fetching-*"):  # of a run that was killed
            shutil.rmtree(leftover, ignore_errors=True)
        search = _Search(datasets, folder)
        for source in local.allowed_sources():
            getattr(search, f"by_{source}")()
        if search.missing:
            raise InputError(search.advice())


class _Search:
    """A search tries one source after another for the datasets that are still missing."""

    def __init__(self, datasets: Mapping[str, Dataset], folder: Path) -> None:
        self.folder = folder
        self.missing: dict[str, Dataset] = {}
        self.failures: dict[str, list[str]] = {name: [] for name in datasets}
        for name, dataset in datasets.items():
            if dataset.kind == "generated":
                generated.write_corpus(folder / name)
                continue
            with suppress(UnavailableError):
                if _verified_files(folder / name, dataset, name):
                    continue
            shutil.rmtree(folder / name, ignore_errors=True)
            self.missing[name] = dataset

    @contextmanager
    def _downloading(self, *names: str) -> Iterator[Path]:
        """Yield a scratch folder, and record a failure as that of these datasets."""
        try:
            with tempfile.TemporaryDirectory(dir=self.folder, prefix=".fetching-") as scratch:
                yield Path(scratch).absolute()
        except UnavailableError as error:
            for name in names:
                self.failures[name].append(str(error))

    def _take(self, name: str, places: Iterable[Path], origin: str = "") -> None:
        """Copy a dataset from the first place that has it. A download's places have an `origin`."""
        dataset, failures = self.missing[name], self.failures[name]
        if origin and _NOT_LOCAL in failures:
            failures.remove(_NOT_LOCAL)
        for place in places:
            try:
                files = _verified_files(place, dataset, source := origin or str(place))
            except UnavailableError as error:
                failures.append(str(error))
                continue
            for file, content in files.items():
                atomic.write(self.folder / name / file, content)
            if files:
                for failure in failures:
                    log.warning("%s: passed over: %s", name, failure)
                log.info(
                    "%s: verified, from %s (%s; %s)", name, source, dataset.credit, dataset.terms
                )
                del self.missing[name]
                return
        if not failures:
            failures.append(f"{origin} holds none of the expected files" if origin else _NOT_LOCAL)

    def _offered(self, source: str) -> list[tuple[str, Dataset]]:
        return [(name, each) for name, each in self.missing.items() if getattr(each, source)]

    def by_local(self) -> None:
        for name in list(self.missing):
            self._take(name, local.candidates(name))

    def by_url(self) -> None:
        for name, dataset in self._offered("url"):
            with self._downloading(name) as scratch:
                self._take(name, [remote.download(dataset, scratch)], dataset.url)

    def by_pip(self) -> None:
        for name, dataset in self._offered("pip"):
            with self._downloading(name) as scratch:
                wheel = remote.pip_wheel(dataset.pip, scratch)
                self._take(name, [wheel], f"the Python package {dataset.pip}")

    def by_conda(self) -> None:
        for name, dataset in self._offered("conda"):
            with self._downloading(name) as scratch:
                cache = remote.conda_package(dataset.conda, scratch)
                first = Path(next(iter(dataset.files)))
                tops = (path.parents[len(first.parts) - 1] for path in cache.rglob(str(first)))
                self._take(name, tops, f"conda-forge's {dataset.conda}")
        if names := [name for name, _ in self._offered("in_nltk")]:
            with self._downloading(*names) as scratch:
                corpora = remote.nltk_corpora(scratch)
                for name in names:
                    places = filter(Path.exists, [corpora / name, corpora / f"{name}.zip"])
                    self._take(name, places, "conda-forge's nltk_data")

    def advice(self) -> str:
        where = local.where_to_put_files()
        lines = [f"could not get every corpus. Put these files in {where}:"]
        for name, dataset in self.missing.items():
            wanted = f"{name}.zip" if dataset.url.endswith(".zip") else ", ".join(dataset.files)
            package = dataset.pip or dataset.conda
            wanted += f" in a folder {name}" * bool(package)
            lines.append(f"  {wanted}, from {dataset.url or package or dataset.credit}")
            lines += [f"      ({failure})" for failure in self.failures[name]]
        if "local" not in local.allowed_sources():
            lines.append("Then add `local` to MIXTRON_SOURCES.")
        lines.append(local.TRY_THE_DEMO)
        return "\n".join(lines)


def _verified_files(place: Path, dataset: Dataset, source: str) -> dict[str, bytes]:
    """Read a dataset's files from a folder or a zip. It may have none of them, but not some."""
    try:
        if place.is_dir():
            # A dataset with folders of its own may lie in the top folder of its unpacked zip.
            patterns = [*dataset.files, *(f"*/{name}" for name in dataset.files if "/" in name)]
            files = (path for pattern in patterns for path in place.glob(pattern) if path.is_file())
            return _checked({path: path.read_bytes for path in files}, dataset)
        with zipfile.ZipFile(place) as archive:
            members = [member for member in archive.infolist() if member.file_size < _LARGEST_FILE]
            return _checked({Path(m.filename): partial(archive.read, m) for m in members}, dataset)
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UnavailableError(f"{source} cannot be read ({error})") from error
    except UnavailableError as error:
        raise UnavailableError(f"in {source}, {error}") from error


def _checked(readers: dict[Path, Callable[[], bytes]], dataset: Dataset) -> dict[str, bytes]:
    """Name each file by as much of the end of its path as its pattern has, and verify them."""
    matches = {
        pattern: {
            "/".join(path.parts[-1 - pattern.count("/") :]): read
            for path, read in readers.items()
            if path.match(pattern)
        }
        for pattern in dataset.files
    }
    if not any(matches.values()):
        return {}
    found: dict[str, bytes] = {}
    for pattern, named in matches.items():
        files = {name: named[name]() for name in sorted(named)}
        if hashlib.sha256(b"".join(files.values())).hexdigest() != dataset.files[pattern]:
            fault = "has the wrong checksum" if named else "is missing"
            raise UnavailableError(f"{pattern} {fault}")
        found |= files
    return found
