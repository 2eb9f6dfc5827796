import io
import os
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

import mixtron
from mixtron.cli.app import main
from mixtron.corpus.files import read_corpus
from mixtron.corpus.options import ReadOptions
from mixtron.sources import generated

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# No test may find a real corpus, or reach beyond loopback.
os.environ["MIXTRON_SOURCES"] = "local"
for variable in ("MIXTRON_DATA", "NLTK_DATA", "SNAKEMAKE_PROFILE"):
    os.environ.pop(variable, None)


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """A folder of generated train, dev and test files: word, POS, chunk, entity."""
    folder = tmp_path_factory.mktemp("toy")
    generated.write_corpus(folder)
    return folder


@pytest.fixture(scope="session")
def ner(toy):
    return {split: mixtron.read(toy / f"{split}.conll") for split in generated.SIZES}


@pytest.fixture(scope="session")
def tables(toy):
    """The same corpora, as the library's own `Corpus`."""
    return {split: read_corpus(toy / f"{split}.conll", ReadOptions()) for split in generated.SIZES}


@pytest.fixture(scope="session")
def ner_model(ner, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "ner.model"
    mixtron.train(
        ner["train"],
        task="ner",
        recipe="baseline",
        epochs=4,
        learner="perceptron",
        order=1,
        scheme="input",
    ).save(path)
    return path


@pytest.fixture
def write(tmp_path):
    def write(content, name="corpus.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@dataclass
class Ran:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsysbinary):
    """Run the command line in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["mixtron", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        with pytest.raises(SystemExit) as exit_:
            main()
        out, err = capsysbinary.readouterr()
        return Ran(exit_.value.code, out.decode(errors="replace"), err.decode())

    return run
