"""Mutation fuzzing of whatever opens a user's file: only an InputError may come out.

`python tests/fuzzing.py MINUTES` runs for that long; test_fuzzing.py runs a short, seeded part.
"""

import codecs
import faulthandler
import gzip
import itertools
import json
import logging
import random
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from peeking import inner

import mixtron
from mixtron.cli.inspect import summarise_file
from mixtron.corpus.files import read_batches
from mixtron.corpus.formats import FORMATS as FORMAT_NAMES
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.table import Column
from mixtron.corpus.text import open_text
from mixtron.experiments.plan import Plan
from mixtron.models.annotation import annotated, text_frames
from mixtron.models.model import MODEL_FORMAT
from mixtron.pipeline.config_files import ConfigFiles

SENTENCES = [[("Al", "NNP", "B-PER"), ("sings", "VBZ", "O")], [("Rome", "NNP", "B-LOC")]]
CORPORA = [
    "-DOCSTART- -X- O\n\n# a = b\nAl NNP B-PER\nsings VBZ O\n\nRome NNP I-LOC\n",
    "Title\nid\tword\ttag\n1\tAl\tS-PER\n2\tNew York\tO\n\t\n1\t#\tO\n",
    'sentence_id,word,tag\n1,Al,B-PER\n,",",O\n2,x,O\n',
    "# c\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n1\ta\t_\tX\tx\t_\t2\td\t_\t_\n2\tb\t_\tY\ty\t_\t0\tr\t_\t_\n\n",
    "Al\tNNP\t2\nsings\tVBZ\t0\n\nGo\tVB\t0\n",
    '"sentence"\t"word"\t"tag"\n0\t"Al"\t"B_PER"\n0\t""""\t"O"\n1\t" "\t"O"\n',
    "# global.columns = FORM UPOS CONLL:NER MISC\nAl\tX\tI-PER\tname=B-PER\n#a\t_\tE-PER\t_\n\n",
    "Al (PER*\nBo *)\nsings *\n\nRome (LOC)\n",
    "d 0 0 Al NNP * - - - - (PER) (V*) -\nd 0 1 is VB * - - - - * * -\n\nd 0 0 Go VB * - - - - * -\n",
]
# Each with the options that it is read by.
FORMATS = {
    "( (S (NP (NNP Al)) (VP (VBZ sings) (-NONE- *))))\n": {"format": "brackets"},
    "Al/B-PER sings/O 1/2/O\n\n\tRome/B-LOC\n": {"format": "inline"},
    "<a> Al Bo </a> <b> 1990 </b>.\nAl 1991\n": {"format": "fields"},
    "Al Bo |1\nRome |2\n\nRome |2\n": {"format": "field-lines"},
    '{"tokens": ["Al", "sings"], "ner_tags": [1, 0], "pos": ["N", "V"]}\n': {
        "label_names": ["O", "B"]
    },
    '{"text": "Al\'s song.", "label": [[0, 2, "PER"]]}\n{"text": "\\u00e9 b", "label": []}\n': {},
    '{"text": "Al b", "tokens": [{"start": 0, "end": 2}], "spans": [{"start": 0, "end": 1, "label": "P"}]}\n': {},
}
TEMPLATES = [
    "pos[0]@head pos[0]@between word[0]@dep\nxpos[1]@sibling pos[0]@dep\nbias\n",
    "[a]\nbias\nword[-1].lower.suffix(2) pos[0]  # c\n[b]\npair: word[0].shape\nbag: word[1]@next1\n",
    "# CRF++\nU00:%x[-1,0]/%x[0,1]\nU\nB\nB01:%x[0,1]\n",
    '*1:%X[ 0,0]\nu:Cap? %t[0,0,"^\\u.*"]/%m[-1,0,".?.?$"]\n*\n',
]
CONFIGS = [
    "name: x\nseeds: [1, 2]\nrun: [collins2002, s]\ncollins2002: {corpora: [demo-pos], variances: [1e-4]}\n"
    "sweeps:\n  s:\n    corpora: demo-ner\n    base: &b {order: 2}\n    grid: {cutoff: [0, 1]}\n"
    "    variants: {v: *b}\n    leave_one_out: true\n    exclude: [{cutoff: 1}]\n"
]
TEXTS = [
    '\ufeffDr. Al can\'t sing "La Vie" (1,5 h).\r\n\r\nRome\xa0fell… 👨\u200d👩 Jose\u0301!',
    "See http://a.example/b?c=d, a@b.example or l'U.S.A.'s $3.50-a-day 5%. 中文。好",
]
PIECES = [
    *' \t\n\r,;"#-_.[]()%:{}*&!0129²\0\xa0\u2028\ufeff',
    "\n\n",
    "-DOCSTART-",
    "9" * 30,
    "B-",
    "word",
]
VALUES = [None, True, -1, 0, 2, 10**30, 1.5, "", "x", "word[0]", [], [0], ["a"], {}, {"a": 1}]


def mutated(rng, seeds):
    data = bytearray(rng.choice(seeds).encode())
    for _ in range(rng.choice([1, 1, 2, 3, 8])):
        at, size = rng.randrange(len(data) + 1), rng.choice([0, 1, 1, 3, 20])
        other = rng.randrange(len(data) + 1)
        pieces = [rng.choice(PIECES).encode()] * 4 + [
            b"",
            data[other : other + 15],
            rng.randbytes(1),
        ]
        data[at : at + size] = rng.choice(pieces)
    return bytes(data)


def fuzz_corpus(rng, path):
    path.write_bytes(mutated(rng, CORPORA))
    choices = {"encoding": ["latin-1", "utf-16"], "word_column": ["1", "-1", "3"]}
    choices |= {"label_column": ["0", "XPOS", "name", "10"], "separator": ["comma", "tab"]}
    choices |= {"sentence_column": ["0"], "head_column": ["2"], "format": list(FORMAT_NAMES)}
    read_every_way(rng, path, {k: rng.choice(v) for k, v in choices.items() if rng.random() < 0.08})


def fuzz_formats(rng, path):
    seed = rng.choice(list(FORMATS))
    path.write_bytes(mutated(rng, [seed]))
    read_every_way(rng, path, FORMATS[seed])


def fuzz_zip(rng, path):
    path = path.with_suffix(".zip")
    with zipfile.ZipFile(path, "w", rng.choice([0, 8, 12, 14])) as archive:
        for name in ("a/1.txt", "a/README", "b.gz"):
            content = gzip.compress(b"Al B-PER\n", mtime=0) if name == "b.gz" else "Rome B-LOC\n"
            archive.writestr(zipfile.ZipInfo(name), content, archive.compression)
    data = bytearray(path.read_bytes())
    data[rng.randrange(len(data))] = rng.randrange(256)
    path.write_bytes(data)
    mixtron.read(path / rng.choice(["", "a", "*/*.txt"]))


def read_every_way(rng, path, options):
    choices = {"skip_lines": [0, 2], "comments": [True, False], "skip_malformed": [True]}
    choices |= {"label_map": [{"PER": "LOC"}, {"LOC": "O", "O": "_"}], "label_cut": ["-.*"]}
    options = options | {k: rng.choice(v) for k, v in choices.items() if rng.random() < 0.1}
    summarise_file(str(path), ReadOptions(**options))
    with suppress(mixtron.InputError):
        for batch in read_batches(path, ReadOptions(**options), labelled=False):
            parts = batch.sentences() if batch.parser.takes_comments else ()
            for _, part in [("", batch), *parts]:
                part.written({"predicted": Column.of(["B-X"] * len(part.corpus.lines))})
    corpus, task = mixtron.read(path, **options), rng.choice(["pos", "ner", "parse"])
    for files in ([path], [path, path]):
        with suppress(mixtron.InputError):
            mixtron.score(*files, task=task, **options)
    small = {"hash_bits": 8} if task == "parse" else {"features": "words"}
    model = mixtron.train(
        corpus, task=task, dev=corpus[:1] if len(corpus) > 1 else None, epochs=1, **small
    )
    mixtron.score(corpus, model.predict(corpus), task=task, strict=True)


def fuzz_templates(rng, path):
    path.write_bytes(mutated(rng, TEMPLATES))
    task = "parse" if b"@head" in path.read_bytes() else "ner"
    data = {"ner": SENTENCES, "parse": [[("Al", "NNP", 2), ("sings", "VBZ", 0)]]}[task]
    model = mixtron.train(data, task=task, features=path, epochs=1, order=2, hash_bits=12)
    path.unlink()
    model.save(path)
    inner(mixtron.load(path)).summary(5)


@cache
def text_models():
    tree = [[("Al", "NNP", 2, "nsubj"), ("sings", "VBZ", 0, "root")]]
    return [
        mixtron.train(SENTENCES, task="ner", epochs=2, pos_tagger="auto"),
        mixtron.train(tree, task="parse", epochs=1, hash_bits=8, pos_tagger="auto"),
    ]


def fuzz_text(rng, path):
    """Whatever is accepted must also come back whole, and at the right offsets."""
    path.write_bytes(data := mutated(rng, TEXTS))
    encoding = rng.choice(["utf-8", "utf-8", "latin-1"])
    blocks, model = list(open_text(path, encoding)[1]), rng.choice(text_models())
    text = data.decode("utf-8" if data.startswith(codecs.BOM_UTF8) else encoding)
    frames = text_frames(inner(model), blocks)
    found = [sentence for frame in frames for sentence in annotated(inner(model), frame)]
    tokens = [token for sentence in found for token in sentence["tokens"]]
    assert "".join(t["text"] for t in tokens) == "".join(text.removeprefix("\ufeff").split())
    for entry in tokens + [span for sentence in found for span in sentence["spans"]]:
        assert text[entry["start"] : entry["end"]] == entry["text"]


def fuzz_config(rng, path):
    path.write_bytes(mutated(rng, CONFIGS))
    Plan(ConfigFiles([path], {}).config()).runs  # noqa: B018


def fuzz_model(rng, path):
    """Behind a correct checksum, as a hostile file would be."""
    stored = rng.choice(sorted(Path(__file__).parent.glob("models/stored/*.model")))
    if carrying := rng.random() < 0.2:
        path.unlink(missing_ok=True)
        rng.choice(text_models()).save(path)
    with MODEL_FORMAT.reading(path if carrying else stored) as (header, arrays):
        pass
    name = rng.choice(sorted(arrays))
    array, kind = arrays[name], rng.randrange(6)
    if kind == 0 and array.size:
        array.ravel().view("u1")[rng.randrange(array.nbytes)] = rng.randrange(256)
    elif kind == 1:
        arrays[name] = rng.choice([array[1:], array.ravel(), array[None], array.astype("i8")])
    else:
        node = header
        key = rng.choice(sorted(node))
        while isinstance(node[key], dict | list) and node[key] and rng.random() < 0.8:
            node = node[key]
            key = rng.choice(sorted(node) if isinstance(node, dict) else range(len(node)))
        node[key] = rng.choice(VALUES)
    MODEL_FORMAT.write(path, header, arrays)
    if rng.random() < 0.1:
        path.write_bytes(path.read_bytes()[: rng.randrange(200)])
    model = mixtron.load(path)
    sentences = json.loads(stored.with_suffix(".json").read_text())["sentences"]
    inner(model).summary(5)
    model.predict(sentences)
    if carrying:
        model.annotate(TEXTS[0])
    model.predict_nbest(sentences, 2)


TARGETS = [fuzz_corpus, fuzz_formats, fuzz_zip, fuzz_templates, fuzz_text, fuzz_config, fuzz_model]


def accepted(target, seed, folder):
    try:
        target(random.Random(seed), folder / "input")
    except mixtron.InputError:
        return False
    except Exception as error:
        error.add_note(f"in {target.__name__} with seed {seed}")
        raise
    return True


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    end, first = time.monotonic() + 60 * float(sys.argv[1]), time.time_ns()
    with tempfile.TemporaryDirectory() as scratch:
        for count in itertools.count(1):
            faulthandler.dump_traceback_later(60, exit=True)  # a hang
            for each in TARGETS:
                accepted(each, first + count, Path(scratch))
            if time.monotonic() > end:
                print(f"{count * len(TARGETS):,} inputs, no traceback and no hang")
                break
