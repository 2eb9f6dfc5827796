"""What a user of python-crfsuite writes: the features of our `ner` preset, training and tagging.

crfsuite_script.py train CORPUS MODEL EPOCHS
crfsuite_script.py tag CORPUS MODEL
"""

import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import pycrfsuite


def sentences(path: str) -> Iterator[list[list[str]]]:
    with Path(path).open(encoding="utf-8") as lines:
        yield from (list(rows) for full, rows in groupby(map(str.split, lines), bool) if full)


@lru_cache(1 << 16)
def shapes(word: str) -> tuple[str, str]:
    shape = "".join(
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word
    )
    return shape, re.sub(r"(.)\1+", r"\1", shape)


def features(rows: list[list[str]]) -> list[list[str]]:
    def padded(values: list[str]) -> list[str]:
        return ["<2", "<1", *values, ">1", ">2"]

    w, p = padded([row[0].lower() for row in rows]), padded([row[1] for row in rows])
    s = padded([shapes(row[0])[1] for row in rows])
    return [
        [
            *(
                "bias",
                f"a={word}",
                f"b={w[t - 2]}",
                f"c={w[t - 1]}",
                f"d={w[t]}",
                f"e={w[t + 1]}",
                f"f={w[t + 2]}",
            ),
            *(f"g{n}={word[:n]}" for n in (2, 3, 4) if len(word) >= n),
            *(f"h{n}={word[-n:]}" for n in (1, 2, 3, 4) if len(word) >= n),
            *(f"i={shapes(word)[0]}", f"j={s[t - 1]}", f"k={s[t]}", f"l={s[t + 1]}"),
            *(
                f"m={p[t - 1]}",
                f"n={p[t]}",
                f"o={p[t + 1]}",
                f"p={p[t - 1]} {p[t]}",
                f"q={p[t]} {p[t + 1]}",
            ),
            *(
                f"r={w[t - 1]} {w[t]}",
                f"s={w[t]} {w[t + 1]}",
                f"t={w[t - 1]} {s[t]}",
                f"u={s[t]} {w[t + 1]}",
            ),
            f"v={s[t - 1]} {s[t]} {s[t + 1]}",
        ]
        for t, (word, *_) in enumerate(rows, 2)
    ]


def train(corpus: str, model: str, epochs: str) -> None:
    trainer = pycrfsuite.Trainer("ap", {"max_iterations": epochs, "epsilon": 0}, verbose=False)
    for rows in sentences(corpus):
        trainer.append(features(rows), [row[-1] for row in rows])
    trainer.train(model)


def tag(corpus: str, model: str) -> None:
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    for rows in sentences(corpus):
        labelled = zip(rows, tagger.tag(features(rows)), strict=True)
        sys.stdout.write("".join(f"{' '.join(row)} {label}\n" for row, label in labelled) + "\n")


if __name__ == "__main__":
    (train if sys.argv[1] == "train" else tag)(*sys.argv[2:])
