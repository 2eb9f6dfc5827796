"""The time to a dev score: `mixtron train` with its defaults on all cores, beside two peers (once).

The score is the one that the peer has at its end. We are then given the fewest epochs that reach
it, and timed as a whole process, from the files to a model. CRFsuite's CRF has our predicates, but
for those on pairs of labels, which it lacks. It makes 100 iterations of L-BFGS with its default
prior, and only those are timed. UDPipe 1 trains its tagger of UPOS alone, and its parser on gold
tags and the first 2,000 sentences, as we then do. It makes 3 iterations, of its default 20 and 10.
"""

from pathlib import Path

import pycrfsuite
from corpora import splits_of
from crfsuite import attributes, trainer_for
from timing import heading, row, timed, times
from training import CORPORA, files_for, train
from ufal import udpipe

import mixtron
from mixtron.corpus.table import Column
from mixtron.evaluation.counts import score_of
from mixtron.recipes import settings_for
from mixtron.training.tagger_setup import TaggerSetup

_PARSED_SENTENCES = 2000
_UDPIPE = {  # the options of its tagger and of its parser
    "pos": ("iterations=3;use_lemma=0;provide_lemma=0;use_xpostag=0;use_feats=0", "none"),
    "parse": ("none", "iterations=3"),
}


def _crfsuite(task: str, files: tuple[Path, Path], scratch: Path) -> tuple[float, float]:
    splits, stored = splits_of(CORPORA[task]), str(scratch / "peer")
    setup = TaggerSetup(task, settings_for(task, {}), splits["train"], splits["dev"])
    trainer, tagger = trainer_for(setup, "lbfgs", max_iterations=100), pycrfsuite.Tagger()
    trainer.train(stored)
    tagger.open(stored)
    features = setup.design.tagging_of(splits["dev"]).features
    found = Column.of([label for own in attributes(features) for label in tagger.tag(own)])
    codes = found.codes_in(setup.design.labelling.labels)
    counts = setup.counts(splits["dev"].column("label"), codes, features.offsets)
    return sum(step["time"] for step in trainer.logparser.iterations), score_of(counts)


def _udpipe(task: str, files: tuple[Path, Path], scratch: Path) -> tuple[float, float]:
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(files[0].read_text())
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    given = sentences, udpipe.Sentences(), "none", *_UDPIPE[task]
    seconds, stored = timed(lambda: udpipe.Trainer.train("morphodita_parsito", *given))
    (scratch / "peer").write_bytes(stored)
    model, output = udpipe.Model.load(str(scratch / "peer")), scratch / "output.conllu"
    steps = ("none" if own == "none" else udpipe.Pipeline.DEFAULT for own in _UDPIPE[task])
    pipeline = udpipe.Pipeline(model, "conllu", *steps, "conllu")
    output.write_text(pipeline.process(files[1].read_text()))
    return seconds, mixtron.score(files[1], output, task=task)[
        "accuracy" if task == "pos" else "uas"
    ]


def measure(scratch: Path, repeats: int) -> None:
    heading("task", "peer", "its dev", "its seconds", "our epochs", "dev", "seconds", "speed-up")
    for task, peer in (
        ("ner", _crfsuite),
        ("pos", _crfsuite),
        ("pos", _udpipe),
        ("parse", _udpipe),
    ):
        files = files_for(task, scratch)
        if task == "parse":
            some = files[0].read_text().split("\n\n")[:_PARSED_SENTENCES]
            (scratch / "some.conllu").write_text("\n\n".join(some) + "\n\n")
            files = scratch / "some.conllu", files[1]
        seconds, target = peer(task, files, scratch)
        for epochs in (1, 2, 3, 4, 6, 8, 10, 15, 20, 30):
            ours, _, score = train(task, files, scratch / "model", f"--epochs={epochs}")
            if score >= target:
                break
        name, gain = "UDPipe" if peer is _udpipe else "CRFsuite", times(seconds, ours)
        row(task, name, target, seconds, epochs, score, ours, gain if score >= target else "")
