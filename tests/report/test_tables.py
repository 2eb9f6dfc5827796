import pandas as pd
from markdown_it import MarkdownIt

import mixtron
from mixtron.report.reference import TOLERANCE, differences
from mixtron.report.sections import Table
from mixtron.report.tables import as_latex, as_markdown, as_text, display, write_table


def test_text_stays_text_in_every_format(tmp_path):
    names = ["=1+1", "<b>a|b</b>", r"\input{x} 5% & a_b", 'NA "q"\t']
    rows = [{"name": name, "score": -1.5} for name in names]
    write_table(
        tmp_path, rows, display("t", "A $caption", rows, {"name": "name", "score": "score"})
    )
    frame = pd.read_csv(tmp_path / "t.tsv", sep="\t", keep_default_na=False)
    assert list(frame["name"]) == ["'=1+1", *names[1:]]
    assert list(frame["score"]) == [-1.5] * 4
    assert r"\<b\>a\|b\</b\>" in (tmp_path / "t.md").read_text()
    latex = (tmp_path / "t.tex").read_text()
    assert r"\textbackslash{}input\{x\} 5\% \& a\_b" in latex
    assert r"A \$caption" in latex


def test_results_are_read_without_the_guard_for_spreadsheets(tmp_path):
    names = ["-affixes", "+x", " =1", "@a", "'-quoted", "'tis", "a'-b", "NA"]
    rows = [{"variant": name, "score": -1.5} for name in names]
    write_table(tmp_path / "tables", rows, display("t", "", rows, {"variant": "variant"}))
    assert mixtron.results(tmp_path, "t").to_dict("records") == rows


def test_comparison_with_the_reference(write):
    def table(name, *rows):
        return write(
            "corpus\tmethod\tmetric\tdev\ttest\titerations\n"
            + "".join(f"c\t{r[0]}\tf1{r[1:]}\n" for r in rows),
            name,
        )

    reference = table("reference", "a\t90\t80\t3", "b\t70\t60\t4")
    assert not list(
        differences(reference, table("near", f"a\t90\t{80 + TOLERANCE / 2}\t9", "b\t70\t60\t4"))
    )
    assert list(differences(reference, table("far", "a\t90\t81\t3"))) == [
        "only the reference has the row c b",
        "c a: test is 81, not 80",
    ]


def test_a_changed_verdict_or_a_lost_score_is_a_difference(write):
    reference = write("claim\tverdict\tdifference\na\tholds\t0.1\n", "reference")
    assert list(differences(reference, write("claim\tverdict\na\tfails\n"))) == [
        "a: difference is blank, not 0.1",
        "a: verdict is fails, not holds",
    ]
    unscored = write("claim\tmetric\na\tf1\n", "unscored")
    assert list(differences(unscored, unscored)) == [
        "a: none of its columns is one that is compared"
    ]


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


def test_a_table_for_a_paper():
    rows = [
        {"corpus": "c", "method": method, "metric": "error", "test": test, "none": None}
        for method, test in (("a", "10.25 ± 0.10"), ("b", "9.50*"), ("oracle", "1.00"))
    ]
    latex = as_latex(display("my_table", "Scores.", rows, {key: key for key in rows[0]}))
    assert r"\begin{table}" in latex and r"\label{tab:my-table}" in latex
    assert "method & test \\\\" in latex and "In every row, corpus: c; metric: error." in latex
    assert r"b & \textbf{9.50}\rlap{{*}}\phantom{~$\pm$~0.10} \\" in latex
    assert latex.count("textbf") == 1
