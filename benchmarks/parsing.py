"""A first-order parser's epoch and its parsing on one thread, beside UDPipe 1's.

Both train on the first 2,000 sentences of EWT with gold tags, and after one epoch parse its dev set
from text to text. UDPipe is trained only once. Our first epoch, with most mistakes, is our slowest.
"""

from pathlib import Path
from statistics import mean, median

from corpora import splits_of
from timing import heading, row, timed
from ufal import udpipe

import mixtron
from mixtron.corpus.files import read_batches, read_corpus
from mixtron.corpus.options import ReadOptions
from mixtron.recipes import settings_for
from mixtron.runs.folders import DOWNLOADS
from mixtron.training.fit import FitResult, fit

SENTENCES = 2000


def _fitted(train: Path, epochs: int) -> FitResult:
    given = {"epochs": epochs, "projective": True, "hash_bits": 22}
    return fit(
        "parse",
        settings_for("parse", {"recipe": "baseline"} | given),
        read_corpus(train, ReadOptions()),
    )


def ours(train: Path, dev: Path, repeats: int) -> tuple[float, float | str, float, str]:
    model = _fitted(train, 1).models["averaged"]
    seconds = [[epoch.seconds for epoch in _fitted(train, 10).epochs] for _ in range(repeats)]

    def parse() -> str:
        parts = []
        for batch in read_batches(dev, ReadOptions(), labelled=False):
            parts.append(batch.written(model.predicted_columns(batch.corpus)))
        return "".join(parts)

    text, parsing = parse(), median(timed(parse)[0] for _ in range(repeats))
    return median(own[0] for own in seconds), median(map(mean, seconds)), parsing, text


def theirs(train: Path, dev: Path, repeats: int) -> tuple[float, float | str, float, str]:
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(train.read_text())
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    given = sentences, udpipe.Sentences(), "none", "none", "iterations=1"
    epoch, stored = timed(lambda: udpipe.Trainer.train("morphodita_parsito", *given))
    train.with_suffix(".udpipe").write_bytes(stored)
    model = udpipe.Model.load(str(train.with_suffix(".udpipe")))
    pipeline = udpipe.Pipeline(model, "conllu", "none", udpipe.Pipeline.DEFAULT, "conllu")
    runs = [timed(lambda: pipeline.process(dev.read_text())) for _ in range(repeats)]
    return epoch, "", median(seconds for seconds, _ in runs), runs[0][1]


def measure(scratch: Path, repeats: int) -> None:
    splits_of("ewt-parse")
    whole, dev = (DOWNLOADS / "UD_English-EWT" / f"en_ewt-ud-{s}.conllu" for s in ("train", "dev"))
    train, output = scratch / "train", scratch / "output"
    train.write_text("\n\n".join(whole.read_text().split("\n\n")[:SENTENCES]) + "\n\n")
    heading("parser", "first epoch (s)", "mean of ten (s)", "parsing dev (s)", "dev UAS")
    for name, run in (("mixtron", ours), ("UDPipe", theirs)):
        *seconds, text = run(train, dev, repeats)
        output.write_text(text)
        row(name, *seconds, mixtron.score(dev, output, task="parse")["uas"])
