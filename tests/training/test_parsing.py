import io
import json

import numpy as np
import pytest
from naive import is_tree, nearer
from peeking import digest, inner
from udtools import udeval

import mixtron
from mixtron import InputError
from mixtron.corpus.in_memory import from_trees
from mixtron.corpus.trees import arc_table, heads_of
from mixtron.learners.online import OnlineLearner
from mixtron.learners.rules import Perceptron
from mixtron.settings import Settings
from mixtron.structures import parsing
from mixtron.structures.tree import parse
from mixtron.structures.weights import zero_weights
from mixtron.training import parser_setup as training
from mixtron.training.parser_setup import ParserSetup
from mixtron.training.setup import Precomputed

SMALL = {"task": "parse", "hash_bits": 18, "epochs": 3}


@pytest.fixture(scope="module")
def trees(toy):
    return {s: mixtron.read(toy / f"{s}.trees", label_column="head") for s in ("train", "dev")}


def as_conllu(corpus, blank=False):
    def row(number, word, pos, head, label):
        arc = ("_", "_") if blank else (head, label.replace("obl", "obl:x"))
        return "\t".join([str(number), word, "_", pos, pos.lower(), "_", *arc, "_", "_"]) + "\n"

    return "".join(
        "# a = b\n" + "".join(row(i, *t) for i, t in enumerate(s, 1)) + "\n" for s in corpus
    )


@pytest.mark.parametrize("order", [1, 2])
def test_the_difference_is_what_the_decoder_scores(trees, order):
    """For any weights, w . difference is gold's score minus the guess's."""
    settings = Settings(features="rich-arcs", hash_bits=16, order=order)
    problem = ParserSetup("parse", settings, inner(trees["dev"]), None, Precomputed()).problem
    values = np.random.default_rng(0).normal(size=(problem.shape.rows, 16)).astype(np.float32)
    tree, weights = problem.structure(), zero_weights(problem.shape)
    for sentence in range(20):
        weights.values[:] = values
        n, root = parse(tree, weights, sentence, 0.0), problem.features.offsets[sentence]

        def score(heads):
            heads = heads.tolist()
            arcs = list(enumerate(heads, 1))
            second = (
                sum(tree.siblings[h, nearer(heads, d), d] for d, h in arcs) if order == 2 else 0
            )
            return sum(tree.arcs[h, d] for d, h in arcs) + second

        margin = score(problem.gold[root + 1 : root + n + 1]) - score(tree.guess[1 : n + 1])
        updates = OnlineLearner(tree, Perceptron(), weights).learn(np.array([sentence]), 0).updates
        assert updates["value"] @ values[updates["row"], updates["column"]] == pytest.approx(
            margin, abs=0.01
        )


@pytest.mark.parametrize(
    "values",
    [
        {"learner": "perceptron", "order": 1, "projective": True},
        {"learner": "mira", "order": 1, "projective": False, "shards": 3},
        {"learner": "ssvm", "order": 2, "projective": False, "shards": 3, "system": "mix"},
    ],
    ids=str,
)
def test_every_rule_and_schedule_learns_trees_whatever_the_threads(trees, values):
    first, second = (mixtron.train(trees["train"], threads=n, **SMALL, **values) for n in (1, 2))
    assert digest(first) == digest(second)
    predicted = first.predict(trees["dev"])
    assert all(is_tree([head for head, _ in sentence]) for sentence in predicted)
    assert mixtron.score(trees["dev"], predicted, task="parse")["las"] > 90


@pytest.mark.parametrize("tags", ["gold", "predicted"])
def test_the_commands_agree_with_the_official_scorer(cli, trees, write, tmp_path, tags):
    gold, model = write(as_conllu(trees["dev"]), "gold"), tmp_path / "model"
    train = write(as_conllu(trees["train"][:12]))
    assert (
        cli(
            "train",
            train,
            "-o",
            model,
            "--task",
            "parse",
            f"--set=tags={tags}",
            "--set=hash_bits=16",
        ).code
        == 0
    )
    out = cli("predict", model, stdin=as_conllu(trees["dev"], blank=True).encode()).out.replace(
        "obl:x", "obl:y"
    )
    ours = json.loads(cli("score", gold, write(out), "--task", "parse", "--json").out)
    files = (udeval.load_conllu(io.StringIO(text), "name", {}) for text in (gold.read_text(), out))
    official = udeval.evaluate(*files)
    assert 50 < ours["las"] < ours["uas"] < 100
    assert (ours["uas"], ours["las"]) == pytest.approx(
        (100 * official["UAS"].f1, 100 * official["LAS"].f1)
    )
    assert (official["UPOS"].f1 == 1) == (tags == "gold")


def test_word_tag_head_files_gain_their_predictions(cli, toy, write, tmp_path):
    text = "".join(
        "\t".join(line.split("\t")[:3]) + "\n"
        for line in (toy / "dev.trees").read_text().splitlines()
    )
    cli("train", write(text), "-o", tmp_path / "m", "--task", "parse", "--set=hash_bits=18")
    out = cli("predict", tmp_path / "m", write(text)).out
    scores = json.loads(cli("score", "-", "--task", "parse", "--json", stdin=out.encode()).out)
    assert (scores["uas"] > 95, scores["las"]) == (True, None)
    assert (
        cli("predict", tmp_path / "m", stdin=b"Baba NNP\ndodo VB\n. .\n").out
        == "Baba NNP 2\ndodo VB 0\n. . 2\n"
    )
    assert "needs the pos tags" in cli("predict", tmp_path / "m", stdin=b"Baba\n").err


def test_jackknifed_tags_come_from_taggers_that_never_saw_the_sentence():
    corpus = from_trees([[(f"w{n}", f"T{n}", 0)] for n in range(10)])
    taggers = [training.fit_taggers(Settings(), corpus, fold) for fold in range(5)]
    tags = training._jackknifed(corpus, "pos", taggers)
    assert not any(tag == f"T{n}" for n, tag in enumerate(tags.values()))


def test_the_labeller_sees_each_words_relatives():
    corpus = from_trees(
        [[("a", "X", "x", h, "d")] for h in (0,)]
        + [[(w, "X", "x", h, "d") for w, h in zip("bcde", (3, 3, 0, 2), strict=True)]]
    )
    table = arc_table(corpus, heads_of(corpus))
    names = ("head", "grandparent", "first_child", "last_child", "left_sibling", "right_sibling")
    found = ["".join(table.column(f"{name}_word").values()).replace("\0", "-") for name in names]
    assert found == ["-dd-c", "----d", "--eb-", "--ec-", "--b--", "-c---"]


@pytest.mark.parametrize("order", [1, 2])
def test_long_sentences_fall_back_and_endless_ones_are_refused(trees, monkeypatch, order):
    model = mixtron.train(trees["dev"], order=order, **SMALL)
    monkeypatch.setattr(parsing, "MAX_SECOND_ORDER_WORDS", 20)
    monkeypatch.setattr(parsing, "MAX_PROJECTIVE_WORDS", 40)
    tokens = [token[:2] for sentence in trees["dev"] for token in sentence] * 2
    for sentence in model.predict([tokens[:n] for n in (1, 20, 21, 40, 41, 700)]):
        assert is_tree([head for head, _ in sentence])
    with pytest.raises(InputError, match="more than the 2,000 words"):
        model.predict([tokens[:2001]])


@pytest.mark.parametrize(
    ("values", "cause"),
    [({"learner": "crf"}, "learner is one of"), ({"features": "ner"}, ":6: a parser's cells")],
)
def test_what_a_parser_cannot_use(trees, values, cause):
    with pytest.raises(InputError, match=cause):
        mixtron.train(trees["dev"], **SMALL, **values)


def test_fine_tags_that_only_train_has_can_be_left_out(write):
    tree = "1\t{}\t_\tDET\t{}\t_\t2\tdet\t_\t_\n2\tb\t_\tNOUN\t{}\t_\t0\troot\t_\t_\n"
    train, dev = (
        write(tree.format("a", "@>N", "@S"), "a.conllu"),
        write(tree.format(*"c__"), "b.conllu"),
    )
    with pytest.raises(InputError, match="needs the xpos tags"):
        mixtron.train(train, dev=dev, **SMALL)
    model = mixtron.train(train, dev=dev, xpos_column="none", **SMALL)
    assert model.predict(dev) == [[(2, "det"), (0, "root")]]
