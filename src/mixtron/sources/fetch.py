"""Getting datasets from the first source that has them: local folders, their address, packages."""

import logging
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from mixtron.errors import InputError, unknown
from mixtron.sources import conda, generated, local, pip
from mixtron.sources.registry import Dataset
from mixtron.sources.verified import UnavailableError, contents, install
from mixtron.storage.locks import file_lock

log = logging.getLogger(__name__)

SOURCES = ("local", "url", "pip", "conda")


def allowed_sources() -> list[str]:
    """List the sources that MIXTRON_SOURCES allows, in order."""
    listed = os.environ.get("MIXTRON_SOURCES") or ",".join(SOURCES)
    sources = [source.strip() for source in listed.split(",") if source.strip()]
    for source in sources:
        if source not in SOURCES:
            raise InputError("MIXTRON_SOURCES: " + unknown("source", source, SOURCES))
    return sources


def fetch(datasets: Mapping[str, Dataset], folder: Path) -> None:
    """Put each dataset's verified files in `folder/NAME`. One call does all, so conda runs once."""
    with file_lock(folder / ".lock"):
        for leftover in folder.glob(".fetching-*"):  # of a run that was killed
            shutil.rmtree(leftover, ignore_errors=True)
        search = _Search(datasets, folder)
        for source in allowed_sources():
            getattr(search, f"by_{source}")()
        if search.missing:
            raise InputError(search.advice())


class _Search:
    """The datasets that are still missing, as one source after another is tried."""

    def __init__(self, datasets: Mapping[str, Dataset], folder: Path) -> None:
        self.folder = folder
        self.missing: dict[str, Dataset] = {}
        self.failures: dict[str, list[str]] = {name: [] for name in datasets}
        for name, dataset in datasets.items():
            if dataset.kind == "generated":
                generated.write_corpus(folder / name)
            elif not self._already_here(name, dataset):
                shutil.rmtree(folder / name, ignore_errors=True)
                self.missing[name] = dataset

    def _already_here(self, name: str, dataset: Dataset) -> bool:
        with suppress(UnavailableError):
            return contents(self.folder / name, dataset) is not None
        return False

    @contextmanager
    def _trying(self, *names: str) -> Iterator[None]:
        try:
            yield
        except UnavailableError as error:
            for name in names:
                self.failures[name].append(str(error))

    def _take(self, name: str, places: Iterator[Path], origin: str = "") -> None:
        for place in places:
            with self._trying(name):
                if install(place, self.missing[name], self.folder / name):
                    self._found(name, origin or place)
                    return

    def _found(self, name: str, origin: object) -> None:
        dataset = self.missing.pop(name)
        for failure in self.failures[name]:
            log.warning("%s: passed over: %s", name, failure)
        log.info("%s: verified, from %s (%s; %s)", name, origin, dataset.credit, dataset.terms)

    def by_local(self) -> None:
        for name in list(self.missing):
            self._take(name, local.candidates(name))
            if name in self.missing and not self.failures[name]:
                self.failures[name].append("it is not in the MIXTRON_DATA or NLTK folders")

    def by_url(self) -> None:
        for name, dataset in [(name, each) for name, each in self.missing.items() if each.url]:
            from mixtron.sources.download import download  # requests is slow to import

            self.failures[name] = [f for f in self.failures[name] if not f.startswith("it is not")]
            with self._trying(name):
                download(dataset, self.folder / name)
                self._found(name, dataset.url)

    def by_pip(self) -> None:
        for name, dataset in [(name, each) for name, each in self.missing.items() if each.pip]:
            with self._trying(name), pip.wheel(dataset.pip, self.folder) as wheel:
                self.failures[name].clear()
                self._take(name, iter([wheel]), f"the Python package {dataset.pip}")

    def by_conda(self) -> None:
        for name, dataset in [(name, each) for name, each in self.missing.items() if each.conda]:
            with self._trying(name), conda.unpacked(dataset.conda, self.folder) as cache:
                self.failures[name].clear()
                first = Path(next(iter(dataset.files)))
                tops = (path.parents[len(first.parts) - 1] for path in cache.rglob(str(first)))
                self._take(name, tops, f"conda-forge's {dataset.conda}")
        if names := [name for name, dataset in self.missing.items() if dataset.in_nltk]:
            with self._trying(*names), conda.nltk_corpora(self.folder) as corpora:
                for name in names:
                    self.failures[name].clear()
                    places = filter(Path.exists, [corpora / name, corpora / f"{name}.zip"])
                    self._take(name, places, f"conda-forge's {conda.PACKAGE}")

    def advice(self) -> str:
        where = local.where_to_put_files()
        lines = [f"could not get every corpus. Put these files in {where}:"]
        for name, dataset in self.missing.items():
            wanted = f"{name}.zip" if dataset.url.endswith(".zip") else ", ".join(dataset.files)
            package = dataset.pip or dataset.conda
            wanted += f" in a folder {name}" * bool(package)
            lines.append(f"  {wanted}, from {dataset.url or package or dataset.credit}")
            lines += [f"      ({failure})" for failure in self.failures[name]]
        if "local" not in allowed_sources():
            lines.append("Then add `local` to MIXTRON_SOURCES.")
        lines.append(local.TRY_THE_DEMO)
        return "\n".join(lines)
