"""Looking for corpora on this machine."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from mixtron.sources.registry import SPLITS, CorpusSpec, in_split

TRY_THE_DEMO = "To try mixtron without them, pass --configfile config/demo.yaml"
_DEPTH = 6  # enough for LDC99T42/treebank_3/parsed/mrg/wsj/00
# Names that redistributed copies often have. They count only in a folder named for the corpus.
_OTHER_NAMES = {"train.txt": "eng.train", "valid.txt": "eng.testa", "test.txt": "eng.testb"}


def _listed(variable: str) -> list[Path]:
    return [
        Path(part).expanduser() for part in os.environ.get(variable, "").split(os.pathsep) if part
    ]


def data_folders() -> list[Path]:
    return _listed("MIXTRON_DATA")


def where_to_put_files() -> str:
    return str(next(iter(data_folders()), "a folder, and name it in MIXTRON_DATA"))


def nltk_folders() -> list[Path]:
    """NLTK's own search path."""
    shared = [Path(top, part) for top in ("/usr", "/usr/local") for part in ("share", "lib")]
    own = [Path(sys.prefix, part) for part in ("", "share", "lib")]
    return _listed("NLTK_DATA") + [top / "nltk_data" for top in (Path.home(), *own, *shared)]


def candidates(dataset: str) -> Iterator[Path]:
    """The folders and zips that may hold a public dataset."""
    for top in data_folders() + nltk_folders():
        places = [
            top / folder / name
            for folder in ("", "corpora")
            for name in (dataset, f"{dataset}.zip")
        ]
        yield from filter(os.path.exists, [*places, top])


def licensed_files(spec: CorpusSpec) -> dict[str, list[Path]] | None:
    """The user's copy by split, from one folder or from one folder's section folders."""
    nltk = [top / "corpora" / str(spec.dataset) for top in nltk_folders()]
    for top in data_folders() + nltk:
        copies: dict[Path, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
        for path in sorted(_walk(top), key=lambda path: path.name.lower()):
            name, folder = path.name.lower().removesuffix(".gz"), path.parent
            if folder.name.lower().replace("-", "").replace("_", "") == "conll2003":
                name = _OTHER_NAMES.get(name, name)
            for split in SPLITS:
                if any(in_split(name, entry) for entry in getattr(spec, split)):
                    copies[folder.parent if folder.name.isdecimal() else folder][split].append(path)
        needed = {"train", "test"} if spec.dev_last else set(SPLITS)
        for _, copy in sorted(copies.items()):
            if needed <= copy.keys():
                return dict(copy)
    return None


def _walk(top: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(top, followlinks=True):
        deep = len(Path(folder).parts) - len(top.parts) >= _DEPTH
        subfolders[:] = [] if deep else [name for name in subfolders if name[0] != "."]
        yield from (Path(folder, name) for name in names)
