import json
import subprocess
import sys

import conlleval
import pytest
from peeking import digest

import mixtron
from mixtron.experiments.plan import Plan
from mixtron.pipeline.config_files import ConfigFiles

CONLLU = (
    "# text = don't go\n1-2\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\n1\tdo\tdo\tAUX\tVBP\t_\t3\taux\t_\t_\n"
    "2\tn't\tnot\tPART\tRB\t_\t3\tadvmod\t_\t_\n3\tgo\tgo\tVERB\tVB\t_\t0\troot\t_\tA=b\n"
    "3.1\tx\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
)


def test_train_predict_score(cli, toy, ner, tmp_path):
    model = tmp_path / "my modèl"
    trained = cli(
        "train", toy / "train.conll", "-o", model, "--task", "ner", "--dev", toy / "dev.conll"
    )
    assert trained.code == 0
    for said in ("tag scheme IOB2", "epoch   1", "dev F", "stopped: ", "kept epoch"):
        assert said in trained.err
    from_api = mixtron.train(toy / "train.conll", dev=toy / "dev.conll", task="ner")
    described = json.loads(cli("inspect", model, "--json").out)
    assert described["weights_sha256"] == digest(from_api)

    predicted = cli("predict", model, toy / "test.conll").out
    (tmp_path / "predicted").write_text(predicted)
    expected = mixtron.score(ner["test"], from_api.predict(ner["test"]), task="ner")
    two_files = cli("score", toy / "test.conll", tmp_path / "predicted", "--task", "ner", "--json")
    assert json.loads(two_files.out) == expected
    table = conlleval.report(conlleval.evaluate(predicted.split("\n")[1:]))
    assert cli("score", "-", "--task", "ner", stdin=predicted.encode()).out.startswith(table)


def test_predict_changes_nothing_but_the_added_column(cli, ner_model):
    text = "# a = b\n-DOCSTART- -X-\n\nin IN\nthe DT\n\n\nthe DT"
    out = cli("predict", ner_model, stdin=text.encode()).out
    assert out == "# a = b\n-DOCSTART- -X- O\n\nin IN O\nthe DT O\n\n\nthe DT O\n"


def test_text_without_labels_keeps_the_training_files_columns(cli, write, tmp_path):
    train = write("X 1x a\nY 1x b\n\n" * 3)
    cli(
        "train",
        train,
        "-o",
        tmp_path / "m",
        "--task",
        "pos",
        "--label-column",
        0,
        "--word-column",
        2,
    )
    assert cli("predict", tmp_path / "m", stdin=b"1x a\n1x b\n").out == "1x a X\n1x b Y\n"
    assert cli("predict", tmp_path / "m", stdin=b"a\nb\n").out == "a X\nb Y\n"


def test_a_spreadsheet_comes_back_as_one(cli, write, tmp_path):
    table = 'sentence_id,word,tag\n1,a,X\n1,",",","\n2,a,X\n2,",",","\n'
    cli("train", write(table), "-o", tmp_path / "m", "--task", "pos")
    out = cli("predict", tmp_path / "m", write(table)).out
    assert out.splitlines()[:3] == ["sentence_id,word,tag,predicted", "1,a,X,X", '1,",",",",","']
    assert json.loads(cli("score", write(out), "--task", "pos", "--json").out)["accuracy"] == 100


@pytest.mark.parametrize(
    ("column", "tags"), [("UPOS", ["AUX", "PART", "VERB"]), ("XPOS", ["VBP", "RB", "VB"])]
)
def test_conllu_is_filled_in_place(cli, write, tmp_path, column, tags):
    cli("train", write(CONLLU * 4), "-o", tmp_path / "m", "--task", "pos", "--label-column", column)
    blank = CONLLU
    for tag in tags:
        blank = blank.replace(f"\t{tag}\t", "\t_\t")
    assert cli("predict", tmp_path / "m", write(blank)).out == CONLLU
    ranked = cli("predict", tmp_path / "m", write(blank), "--nbest", 2).out
    assert mixtron.read(write(ranked), label_column=column).labels[0] == tags


def test_nbest_lists_each_sentence_by_falling_score(cli, ner_model):
    out = cli("predict", ner_model, "--nbest", 3, stdin=b"Baba NNP\nDodo NNP\n\nthe DT\n").out
    blocks = [block.split("\n") for block in out.strip().split("\n\n")]
    assert [block[0] for block in blocks] == [f"# rank = {n}" for n in (1, 2, 3, 1, 2, 3)]
    scores = [float(block[1].split()[-1]) for block in blocks[:3]]
    assert scores == sorted(scores, reverse=True)
    assert len({tuple(block[2:]) for block in blocks}) == 6


def test_confidences_come_before_the_label(cli, toy, ner_model, tmp_path):
    assert "only a crf" in cli("predict", ner_model, "--confidence", stdin=b"a DT\n").err
    cli("train", toy / "dev.conll", "-o", tmp_path / "m", "--task", "ner", "--learner", "crf")
    out = cli("predict", tmp_path / "m", "--confidence", stdin=b"in IN\nBaba NNP\n. .\n").out
    (_, _, sure, no_span, outside), (*_, of_span, label), _ = map(str.split, out.splitlines())
    assert (float(sure) > 0.9, no_span, outside, label) == (True, "-", "O", "B-LOC")
    assert 0.3 < float(of_span) < 1


def test_predict_answers_before_its_input_ends(ner_model):
    command = [sys.executable, "-m", "mixtron", "predict", ner_model]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        for _ in range(2):
            process.stdin.write("the DT\n\n")
            process.stdin.flush()
            assert [process.stdout.readline(), process.stdout.readline()] == ["the DT O\n", "\n"]
    assert process.returncode == 0


def test_inspect_describes_a_corpus(cli, write):
    path = write("-DOCSTART- O\n\na B-X\nb I-X\n\nc O\nd I-X\ne B-X\n")
    found = json.loads(cli("inspect", path, "--json").out)
    assert (found["sentences"], found["tokens"], found["scheme"]) == (2, 5, "iob2")
    assert found["labels"] == {"B-X": 2, "I-X": 2, "O": 1}
    assert found["oddities"] == {"-DOCSTART- lines": 1, "ill-formed spans": 1}
    assert "ill-formed spans 1" in cli("inspect", path).out


@pytest.mark.parametrize(
    ("predicted", "cause"),
    [
        ("a O\nx O\n\nc O\n", "predicted:2: the word is 'x'"),
        ("a O\nb O\nc O\n", "predicted:3: only one of"),
        ("a O\nb O\n", "gold:4: "),
    ],
)
def test_files_that_do_not_line_up_are_refused(cli, write, predicted, cause):
    ran = cli(
        "score", write("a O\nb O\n\nc O\n", "gold"), write(predicted, "predicted"), "--task", "ner"
    )
    assert ran.code == 2
    assert cause in ran.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--set epoks=3", "did you mean 'epochs'"),
        ("--set epochs=many", "epochs: should be a valid integer"),
        ("--set epochs", "KEY=VALUE"),
        ("--epochs 0", "epochs: should be greater"),
        ("--order 3", "order"),
        ("--set c=1e30", "c must be at most 1e+12"),
        ("--set c=1e160", "c must be at most 1e+12"),
        ("--set c=1e-300", "c: should be greater"),
        ("--learner logistic --set rate=1e30", "rate must be at most"),
        ("--learner svm", "learner: should be"),
        ("--features nre", "unknown preset"),
        ("--template missing.txt", "missing.txt: cannot read"),
        ("--learner maxent --shards 2", "batch learner"),
        ("--shards 601", "too many"),
        ("--encoding klingon", "unknown encoding"),
        ("--set without=nouns", "unknown feature group"),
    ],
)
def test_bad_usage_is_one_line_and_status_2(cli, toy, tmp_path, arguments, cause):
    ran = cli(
        "train", toy / "train.conll", "-o", tmp_path / "m", "--task", "ner", *arguments.split()
    )
    assert ran.code == 2
    assert cause in ran.err.splitlines()[-1]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["predict {model} {text}", "inspect {model}", "train --help"])
def test_a_short_write_is_an_error_even_without_buffering(ner_model, toy, tmp_path, command):
    """A limit on the size of files cuts a write short, as a full disk does."""
    limited = "from resource import *; setrlimit(RLIMIT_FSIZE, (9, 9)); import mixtron.__main__"
    words = command.format(model=ner_model, text=toy / "dev.conll").split()
    with (tmp_path / "out").open("w") as out:
        ran = subprocess.run(
            [sys.executable, "-uB", "-c", limited, *words], stdout=out, stderr=subprocess.PIPE
        )
    assert (ran.returncode, ran.stderr) == (2, b"mixtron: error: File too large\n")


@pytest.mark.parametrize("command", ["", "train", "predict", "score", "inspect", "reproduce"])
def test_help_has_examples_and_imports_nothing_heavy(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "mixtron", *command.split(), "--help"]
    result = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert ("config/full.yaml" if command == "reproduce" else "Examples:") in result.stdout
    assert not any(heavy in result.stderr for heavy in ("numpy", "numba", "snakemake"))


def test_what_would_be_silently_wrong_is_said(cli, write, ner_model, tmp_path):
    ranked = cli("predict", ner_model, "--nbest", 2, stdin=b"a DT O\n").out
    assert "n-best list" in cli("score", write(ranked), "--task", "ner").err
    assert (
        "one token on each line" in cli("predict", ner_model, stdin=b"the cat sat on the mat\n").err
    )
    assert "need column pos" in cli("predict", ner_model, stdin=b"in O\nBaba B-LOC\n").err
    other = write(CONLLU.replace("VBP", "NN"), "other")
    assert "only XPOS differs" in cli("score", write(CONLLU), other, "--task", "pos").err
    train = ["train", write(CONLLU), "-o", tmp_path / "m", "--task", "pos"]
    assert "holds only _" in cli(*train, "--label-column", "FEATS").err
    assert "given twice" in cli(*train, "--epochs", 2, "--set", "epochs=3").err


def test_spans_are_added_to_misc_and_overwrite_nothing(cli, write, ner_model):
    out = cli("predict", ner_model, write(CONLLU), "--label-column", "MISC").out
    assert "\tA=b|NER=" in out
    assert cli("predict", ner_model, write(CONLLU), "--label-column", "FORM").code == 2


def test_spans_in_misc_are_learned_replaced_and_scored(cli, write, tmp_path):
    def conllu(name, *cells):
        rows = zip(("Ada", "sings"), cells, strict=True)
        lines = [f"{i}\t{w}\t_\tX" + "\t_" * 5 + f"\t{c}\n" for i, (w, c) in enumerate(rows, 1)]
        return write("".join([*lines, "\n"]) * 3, name)

    gold, model = conllu("gold", "NER=B-PER|A=b", "SpaceAfter=No"), tmp_path / "model"
    spans = ["--task", "ner", "--label-column"]
    assert cli("train", gold, "-o", model, *spans, "MISC").code == 0
    out = cli("predict", model, conllu("wrong", "NER=O|A=b", "_")).out
    assert out == conllu("expected", "A=b|NER=B-PER", "NER=O").read_text()
    assert json.loads(cli("score", gold, write(out), *spans, "MISC", "--json").out)["f1"] == 100
    both = conllu("both", "CHUNK=B-NP|NER=B-PER", "_")
    assert "has both NER and CHUNK" in cli("score", gold, both, *spans, "MISC").err
    assert json.loads(cli("score", gold, both, *spans, "NER", "--json").out)["f1"] == 100
    assert "no token has CHUNK=" in cli("score", gold, both, *spans, "CHUNK").err


def test_forgotten_predictions_are_pointed_out(cli, write):
    assert "holds no predictions" in cli("score", write("a X\nb Y\n"), "--task", "pos").err


def test_init_writes_a_config_that_plans_and_overwrites_nothing(cli, tmp_path):
    assert cli("init", tmp_path).code == 0
    path = tmp_path / "mixtron.yaml"
    assert Plan(ConfigFiles([path], {}).config()).runs
    path.write_text("mine")
    assert (cli("init", path).code, path.read_text()) == (2, "mine")
