"""This module looks for corpora on this machine, where the environment says that they are."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from mixtron.errors import InputError, unknown
from mixtron.sources.registry import SPLITS, CorpusSpec, in_split

TRY_THE_DEMO = "To try mixtron without them, pass --configfile config/demo.yaml"
_SOURCES = ("local", "url", "pip", "conda")
_DEPTH = 6  # enough for LDC99T42/treebank_3/parsed/mrg/wsj/00
# Names that redistributed copies often have. They count only in a folder named for the corpus.
_OTHER_NAMES = {"train.txt": "eng.train", "valid.txt": "eng.testa", "test.txt": "eng.testb"}


def allowed_sources() -> list[str]:
    """List the sources that MIXTRON_SOURCES allows, in order."""
    listed = os.environ.get("MIXTRON_SOURCES") or ",".join(_SOURCES)
    sources = [source.strip() for source in listed.split(",") if source.strip()]
    for source in sources:
        if source not in _SOURCES:
            raise InputError("MIXTRON_SOURCES: " + unknown("source", source, _SOURCES))
    return sources


def _listed(variable: str) -> list[Path]:
    return [_expanded(part) for part in os.environ.get(variable, "").split(os.pathsep) if part]


def _expanded(path: str) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 - pathlib's raises for a user with no home


def where_to_put_files() -> str:
    """Return the end of the advice "Put these files in ..."."""
    return str(next(iter(_listed("MIXTRON_DATA")), "a folder, and name it in MIXTRON_DATA"))


def nltk_folders() -> list[Path]:
    """Return NLTK's own search path."""
    shared = [Path(top, part) for top in ("/usr", "/usr/local") for part in ("share", "lib")]
    own = [Path(sys.prefix, part) for part in ("", "share", "lib")]
    return _listed("NLTK_DATA") + [top / "nltk_data" for top in (_expanded("~"), *own, *shared)]


def candidates(dataset: str) -> Iterator[Path]:
    """Yield the folders and zips that may hold a public dataset."""
    for top in _listed("MIXTRON_DATA") + nltk_folders():
        names = dataset, f"{dataset}.zip"
        places = [top / folder / name for folder in ("", "corpora", "panel") for name in names]
        yield from filter(os.path.exists, [*places, top])


def licensed_files(spec: CorpusSpec) -> dict[str, list[Path]] | None:
    """Find the user's copy of a licensed corpus, and return its files by split.

    A folder that has every split is preferred. Otherwise each split may lie in a folder of its
    own, as in the CoNLL-X releases, provided that there is only one such folder.
    """
    nltk = [top / "corpora" / str(spec.dataset) for top in nltk_folders()]
    needed = {"train", "test"} if spec.dev_last else set(SPLITS)
    for top in _listed("MIXTRON_DATA") + nltk:
        found = _files_by_split_and_folder(spec, top)
        if not needed <= found.keys():
            continue
        if complete := set.intersection(*(set(found[split]) for split in needed)):
            folder = min(complete)
            return {split: found[split][folder] for split in found if folder in found[split]}
        for split, folders in found.items():
            if len(folders) > 1:
                places = " and in ".join(map(str, sorted(folders)))
                raise InputError(f"{spec.title} has {split} files in {places}; keep one copy")
        return {split: files for split, folders in found.items() for files in folders.values()}
    return None


def _files_by_split_and_folder(spec: CorpusSpec, top: Path) -> dict[str, dict[Path, list[Path]]]:
    """Find a corpus's files. A numbered folder, such as a section, counts as its parent."""
    found: dict[str, dict[Path, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for path in sorted(_walk(top), key=lambda path: path.name.lower()):
        name, folder = path.name.lower().removesuffix(".gz"), path.parent
        if folder.name.lower().replace("-", "").replace("_", "") == "conll2003":
            name = _OTHER_NAMES.get(name, name)
        for split in SPLITS:
            if any(in_split(name, entry) for entry in getattr(spec, split)):
                found[split][folder.parent if folder.name.isdecimal() else folder].append(path)
    return found


def _walk(top: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(top, followlinks=True):
        deep = len(Path(folder).parts) - len(top.parts) >= _DEPTH
        subfolders[:] = [] if deep else [name for name in subfolders if name[0] != "."]
        yield from (Path(folder, name) for name in names)
