"""Getting sources by the first way that works: local folders, the pinned address, conda."""

import logging
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from mixtron.errors import InputError, unknown
from mixtron.locks import alone
from mixtron.sources import conda, generated, local
from mixtron.sources.registry import Source
from mixtron.sources.verified import UnavailableError, contents, install

log = logging.getLogger(__name__)

WAYS = ("local", "url", "conda")


def allowed_ways() -> list[str]:
    listed = os.environ.get("MIXTRON_SOURCES") or ",".join(WAYS)
    ways = [way.strip() for way in listed.split(",") if way.strip()]
    for way in ways:
        if way not in WAYS:
            raise InputError("MIXTRON_SOURCES: " + unknown("source", way, WAYS))
    return ways


def fetch(sources: Mapping[str, Source], folder: Path) -> None:
    """Put each source's verified files in `folder/NAME`. One call does all, so conda runs once."""
    with alone(folder / ".lock"):
        for leftover in folder.glob(".fetching-*"):  # of a run that was killed
            shutil.rmtree(leftover, ignore_errors=True)
        search = _Search(sources, folder)
        for way in allowed_ways():
            getattr(search, f"by_{way}")()
        if search.missing:
            raise InputError(search.advice())


class _Search:
    def __init__(self, sources: Mapping[str, Source], folder: Path) -> None:
        self.folder = folder
        self.missing: dict[str, Source] = {}
        self.failures: dict[str, list[str]] = {name: [] for name in sources}
        for name, source in sources.items():
            if source.kind == "generated":
                generated.write_corpus(folder / name)
            elif not self._already_here(name, source):
                shutil.rmtree(folder / name, ignore_errors=True)
                self.missing[name] = source

    def _already_here(self, name: str, source: Source) -> bool:
        with suppress(UnavailableError):
            return contents(self.folder / name, source) is not None
        return False

    @contextmanager
    def _trying(self, *names: str) -> Iterator[None]:
        try:
            yield
        except UnavailableError as error:
            for name in names:
                self.failures[name].append(str(error))

    def _take(self, name: str, places: Iterator[Path]) -> None:
        for place in places:
            with self._trying(name):
                if install(place, self.missing[name], self.folder / name):
                    return self._found(name, place)
        return None

    def _found(self, name: str, origin: object) -> None:
        source = self.missing.pop(name)
        for failure in self.failures[name]:
            log.warning("%s: passed over: %s", name, failure)
        log.info("%s: verified, from %s (%s; %s)", name, origin, source.credit, source.terms)

    def by_local(self) -> None:
        for name in list(self.missing):
            self._take(name, local.candidates(name))
            if name in self.missing and not self.failures[name]:
                self.failures[name].append("it is not in the MIXTRON_DATA or NLTK folders")

    def by_url(self) -> None:
        for name, source in list(self.missing.items()):
            from mixtron.sources.download import download  # requests is slow to import

            self.failures[name] = [f for f in self.failures[name] if not f.startswith("it is not")]
            with self._trying(name):
                download(source, self.folder / name)
                self._found(name, source.url)

    def by_conda(self) -> None:
        if names := [name for name, source in self.missing.items() if source.in_nltk]:
            with self._trying(*names), conda.nltk_corpora(self.folder) as corpora:
                for name in names:
                    self.failures[name].clear()
                    self._take(name, filter(Path.exists, [corpora / name, corpora / f"{name}.zip"]))

    def advice(self) -> str:
        where = next(iter(local.data_folders()), "a folder, and name it in MIXTRON_DATA")
        lines = [f"could not get every corpus. Put these files in {where}:"]
        for name, source in self.missing.items():
            wanted = f"{name}.zip" if source.url.endswith(".zip") else ", ".join(source.files)
            lines.append(f"  {wanted}, from {source.url}")
            lines += [f"      ({failure})" for failure in self.failures[name]]
        if "local" not in allowed_ways():
            lines.append("Then add `local` to MIXTRON_SOURCES.")
        lines.append("To try mixtron without them: ./reproduce --configfile config/demo.yaml")
        return "\n".join(lines)
