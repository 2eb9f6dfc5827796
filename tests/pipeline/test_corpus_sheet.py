"""Many corpora from a sheet, and the commands that say where a config stands."""

import json
import shutil
import subprocess

import pytest
from reproducing import COMMAND, files_in, reproduce, table

from mixtron import InputError
from mixtron.pipeline.config_files import ConfigFiles

SHEET = "name\tlanguage\ttask\ttrain\tskip_lines\tcomments\ttypes\na-ner\tWelsh\tner\tmy a.txt\t1\ttrue\t[X, Y]\nb-pos\t\tpos\tb.txt\t\t\t\n"


@pytest.fixture
def plan(write):
    for name in ("my a.txt", "b.txt"):
        write(f"{name[-5]} O\n", f"sheets/{name}")

    def plan(sheet, corpora="'*'"):
        write(sheet, "sheets/s.tsv")
        config = f"corpus_sheet: sheets/s.tsv\nsweeps:\n  s:\n    corpora: {corpora}"
        return ConfigFiles([write(config, "mine.yaml")], {}).plan()

    return plan


@pytest.mark.parametrize(
    "saved",
    [
        SHEET.replace("\n", "\r\n").encode("utf-16"),
        SHEET.replace("\n", "\t\t\r\n").encode("utf-8-sig") + b"\t\t\t\r\n",
        SHEET.replace("\t", ";").replace("true", "TRUE"),
        SHEET.replace("[X, Y]", '"[X, Y]"').replace("\t", ","),
        SHEET.replace("name", " Name").replace("skip_lines", "Skip lines").replace("\t1", "\t1.0"),
        SHEET.replace("types", "types\tNotes").replace("Y]", "Y]\tfrom a friend"),
        "# mine, all\n\n" + SHEET.replace("Welsh", '"Welsh "').rstrip(),
    ],
)
def test_a_sheet_is_read_as_spreadsheets_save_it(plan, saved):
    clean = plan(SHEET).config.corpora
    assert (clean["a-ner"].types, clean["a-ner"].skip_lines, clean["b-pos"].skip_lines) == (
        ("X", "Y"),
        1,
        None,
    )
    assert plan(saved).config.corpora == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("train", "trian", "s.tsv:1: unknown column 'trian'; did you mean 'train'"),
        ("b-pos", "a-ner", "s.tsv:3: a-ner is on line 2 too"),
        ("b-pos", "", "s.tsv:3: this corpus has no name"),
        ("b-pos", "wnut17", "s.tsv:3: wnut17: a built-in corpus"),
        ("\tpos", "\ttags", "s.tsv:3: b-pos.task: should be one of"),
        ("b.txt", "c.txt", "s.tsv:3: b-pos.train: .*sheets/c.txt"),
        ("Y]", "Y]\tstray", "s.tsv:2: 'stray' is in a column that has no heading"),
        ("Welsh", '"Welsh', "s.tsv:2: its quotation marks"),
        ("\t1\t", "\t#N/A\t", "s.tsv:2: a-ner.skip_lines: .*#N/A"),
    ],
)
def test_a_mistake_is_named_with_its_row(plan, old, new, message):
    with pytest.raises(InputError, match=message):
        plan(SHEET.replace(old, new))


def test_a_pattern_is_of_the_configs_own_corpora_first(plan):
    assert list(plan(SHEET, "['*-ner']").corpora) == ["a-ner"]
    assert list(plan(SHEET, "['conll2002-*', 'demo-n*']").corpora) == [
        "conll2002-es",
        "conll2002-nl",
        "demo-ner",
    ]
    with pytest.raises(InputError, match=r"mine.yaml:4: .*no corpus matches 'x\*'"):
        plan(SHEET, "['x*']")


RULE = """from mixtron.parallel.mixing import MIXINGS, MixingRule
MIXINGS.register("brittle", MixingRule(lambda round, _: round.sums * (1 / (len(round.sums) <= 50))))
"""


def test_from_a_sheet_to_a_verdict_and_a_clean_folder(toy, write, tmp_path, cli, monkeypatch):
    sentences = (toy / "train.conll").read_text().strip().split("\n\n")
    for n in range(4):
        write("\n\n".join(sentences[n::4]) + "\n", f"c{n}.txt")
    rows = "".join(f"c{n}\tner\tc{n}.txt\n" for n in range(4))
    write(f"name\ttask\ttrain\n{rows}bad\tner\tbad.txt\n", "s.tsv")
    write("a O\nb c d e\n", "bad.txt")
    write(RULE, "rule.py")
    config = (
        "seeds: 1\ncorpus_sheet: s.tsv\nplugins: rule.py\nsweeps:\n  s:\n    base: {epochs: 2}\n"
    )
    claim = (
        "    variants: {few: {fraction: 0.01}}\n    claims: {c: {a: few, b: base, expect: worse}}"
    )
    given = "--configfile", write(config + claim, "c.yaml")
    assert "s.tsv:6: bad: bad.txt:" in reproduce(tmp_path, *given, code=2)
    assert not (tmp_path / "results/runs").exists()

    write(f"name\ttask\ttrain\n{rows}", "s.tsv")
    said = reproduce(tmp_path, *given, "-n")
    assert "8 runs to train, and 0 to reuse" in said
    assert len(said.splitlines()) < 24
    reproduce(tmp_path, *given)
    (row,) = table(tmp_path, "verdicts", "c").to_dict("records")
    assert (row["verdict"], row["corpora"], row["with_sign"]) == ("holds on average", 4, 4)
    means = table(tmp_path, "s", "c").groupby("variant")["test"].mean()
    assert table(tmp_path, "s-overview", "c")["test"].tolist() == pytest.approx(
        means.tolist(), abs=1e-3
    )

    brittle = "    corpora: c0\n    variants: {v: {shards: 2, mixing: brittle}}"
    other = "--configfile", write(config + brittle, "d.yaml")
    reproduce(tmp_path, *other, code=1)
    before = files_in(tmp_path)
    status = run_mixtron(tmp_path, "status", *other, "--json")
    assert json.loads(status) == {"done": 1, "to_do": 0, "failed": 1}
    assert "division by zero" in run_mixtron(tmp_path, "status", *other)
    monkeypatch.chdir(tmp_path)
    assert "There are 0 runs" in cli("clean").out
    assert files_in(tmp_path) == before
    shutil.rmtree(tmp_path / "results/c")
    assert "There are 0 runs" in run_mixtron(tmp_path, "clean", *given)
    assert "Deleted 7 runs" in cli("clean", "--delete").out
    assert json.loads(run_mixtron(tmp_path, "status", *given, "--json"))["to_do"] == 7


def run_mixtron(folder, *arguments):
    """Run a command in a process of its own, since registries are global."""
    return subprocess.check_output([*COMMAND[:-1], *arguments], cwd=folder, text=True)
