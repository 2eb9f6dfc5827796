import pandas as pd
import pytest
from markdown_it import MarkdownIt

import mixtron
from mixtron.experiments.views import TableView
from mixtron.report.cells import filled, note
from mixtron.report.latex_table import latex_float
from mixtron.report.shown import Table
from mixtron.report.table_files import as_markdown, as_text
from mixtron.report.tables import TableWriter


@pytest.fixture
def tabulate(tmp_path):
    def tabulate(rows, **view):
        view = TableView(**{"name": "t", "caption": "A $caption", **view})
        return TableWriter(tmp_path / "tables", {}).write(view, pd.DataFrame(rows))

    return tabulate


def test_text_stays_text_in_every_format(tabulate, tmp_path):
    names = ["=1+1", "<b>a|b</b>", r"\input{x} 5% & a_b", 'NA "q"\t']
    tabulate([{"name": name, "score": -1.5} for name in names], by="name", columns="score")
    frame = pd.read_csv(tmp_path / "tables/t.tsv", sep="\t", keep_default_na=False)
    assert list(frame["name"]) == ["'=1+1", *names[1:]]
    assert list(frame["score"]) == [-1.5] * 4
    assert r"\<b\>a\|b\</b\>" in (tmp_path / "tables/t.md").read_text()
    latex = (tmp_path / "tables/t.tex").read_text()
    assert r"\textbackslash{}input\{x\} 5\% \& a\_b" in latex
    assert r"A \$caption" in latex


def test_results_are_read_without_the_guard_for_spreadsheets(tabulate, tmp_path):
    names = ["-affixes", "+x", " =1", "@a", "'-quoted", "'tis", "a'-b", "NA"]
    rows = [{"variant": name, "score": -1.5} for name in names]
    tabulate(rows, by="variant", columns="score")
    assert mixtron.results(tmp_path, "t").to_dict("records") == rows


@pytest.mark.parametrize(
    ("template", "cell", "as_note"),
    [
        ("{x} {x:+.1f} {x:±} {n} {x:text}", "2.50 +2.5 2.50 ± 0.25 3 2.5", None),
        ("[{x}, {none}]", "", None),
        ("{n}{yes:*}", "3*", None),
        ("{n}{no:*}", "3", ""),
        ("{no:in/out} {yes}", "out yes", ""),
        ("a{x:-}", "a", None),
        ("{braces}", "{x}", None),
    ],
)
def test_a_template(template, cell, as_note):
    row = {"x": 2.5, "x_sd": 0.25, "n": 3, "none": None, "yes": True, "no": False, "braces": "{x}"}
    assert filled(template, row) == cell
    assert note(template, row) == (cell if as_note is None else as_note)


def test_an_unknown_column_is_named(tabulate):
    with pytest.raises(mixtron.InputError, match="unknown column 'tset'; did you mean 'test'"):
        tabulate([{"name": "a", "test": 1.5}], by="name", columns="tset")


def test_replicates_become_a_mean_and_rows_can_stand_side_by_side(tabulate):
    scores = {("a", "last"): [1, 3], ("a", "averaged"): [4, 4], ("b", "last"): [5.5]}
    rows = [{"system": s, "weights": w, "test": x} for (s, w), own in scores.items() for x in own]
    shown = ["system", {"{weights}": "test"}]
    table = tabulate(
        rows, by=["system", "weights"], columns=["test", "test_sd"], across="weights", show=shown
    )
    assert table.header == ["system", "last", "averaged"]
    assert table.rows == [["a", "2.00 ± 1.41", "4.00"], ["b", "5.50", ""]]
    assert table.best == [(1, 1)]


def test_a_markdown_reader_finds_every_cell_as_it_was_given():
    rows = [
        ["007", "1.50", "a|b *c* `d`"],
        ["1e3", "", r"[x](y) <b> \ 北京"],
        ["nan", "+0.10", "_"],
    ]
    table = Table("t", "caption", ["name", "score", "text"], rows)
    tokens = MarkdownIt().enable("table").parse(as_markdown(table))
    cells = ["".join(part.content for part in t.children) for t in tokens if t.type == "inline"]
    assert cells == ["caption", *table.header, *(cell for row in rows for cell in row)]
    sides = [token.attrs["style"] for token in tokens if token.type == "th_open"]
    assert sides == ["text-align:left", "text-align:right", "text-align:left"]
    assert as_text(table).splitlines()[4].split()[:2] == ["007", "1.50"]


def test_a_table_for_a_paper(tabulate):
    rows = [
        {"set": "c", "method": method, "metric": "error", "test": test, "test_sd": sd, "none": None}
        for method, test, sd in (("a", 10.25, 0.1), ("b", 9.5, 0), ("oracle", 1, 0))
    ]
    rows = [row | {"differs": row["method"] == "b"} for row in rows]
    shown = ["set", "method", "metric", {"test": "{test:±}{differs:*}"}, "none"]
    view = {
        "name": "my_table",
        "by": "method",
        "columns": "test",
        "no_rivals": {"method": "oracle"},
    }
    latex = latex_float(tabulate(rows, show=shown, **view))
    assert r"\begin{table}" in latex and r"\label{tab:my-table}" in latex
    assert "method & test \\\\" in latex and "In every row, set: c; metric: error." in latex
    assert r"b & \textbf{9.50}\rlap{{*}}\phantom{~$\pm$~0.10} \\" in latex
    assert latex.count("textbf") == 1
