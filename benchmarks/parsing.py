"""A first-order parser's epoch and its parsing on one thread, beside UDPipe 1's.

Both train for one epoch (our slowest, with most mistakes) on the first 2,000 sentences of EWT with
gold tags, and parse its dev set from text to text. UDPipe is trained only once.
"""

from pathlib import Path
from statistics import median

from corpora import splits_of
from timing import heading, row, timed
from ufal import udpipe

import mixtron
from mixtron.corpus.files import read_batches
from mixtron.corpus.options import ReadOptions
from mixtron.defaults import BASELINES, settings_for
from mixtron.studies.runs import DOWNLOADS
from mixtron.training.fit import fit

SENTENCES = 2000


def ours(train: Path, dev: Path, repeats: int) -> tuple[float, float, str]:
    settings = settings_for("parse", {"epochs": 1, "projective": True, "hash_bits": 22}, BASELINES)
    outcomes = [fit("parse", settings, mixtron.read(train)) for _ in range(repeats)]
    model = outcomes[0].models["averaged"]

    def parse() -> str:
        parts = []
        for batch in read_batches(dev, ReadOptions(), labelled=False):
            found, names = model._columns(batch.corpus), batch.corpus.names
            parts.append(batch.filled({names[name]: c.values() for name, c in found.items()}))
        return "".join(parts)

    parsing = median(timed(parse)[0] for _ in range(repeats))
    return median(outcome.epochs[0].seconds for outcome in outcomes), parsing, parse()


def theirs(train: Path, dev: Path, repeats: int) -> tuple[float, float, str]:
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
    return epoch, median(seconds for seconds, _ in runs), runs[0][1]


def measure(scratch: Path, repeats: int) -> None:
    splits_of("ewt-parse")
    whole, dev = (DOWNLOADS / "UD_English-EWT" / f"en_ewt-ud-{s}.conllu" for s in ("train", "dev"))
    train, output = scratch / "train", scratch / "output"
    train.write_text("\n\n".join(whole.read_text().split("\n\n")[:SENTENCES]) + "\n\n")
    heading("parser", "an epoch (s)", "parsing dev (s)", "dev UAS after it")
    for name, run in (("mixtron", ours), ("UDPipe", theirs)):
        epoch, parsing, text = run(train, dev, repeats)
        output.write_text(text)
        row(name, epoch, parsing, mixtron.score(dev, output, task="parse")["uas"])
