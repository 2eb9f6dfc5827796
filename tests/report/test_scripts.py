"""Names in any script, in figures and in LaTeX."""

import shutil
import subprocess
import warnings

import pytest
from matplotlib import font_manager, get_data_path
from matplotlib.text import Text

from mixtron.report import fonts
from mixtron.report.figures import drawing
from mixtron.report.latex_table import latex_float
from mixtron.report.shown import Table

NAMES = ["Coruña", "Москва", "Ελλάδα", "北京", "العربية", "हिन्दी", "🚀", "a\x7fb"]


def drawn(path, names):
    """Draw the names in every kind of place, and return the figure's visible texts."""
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")  # matplotlib's word for a box
        with drawing(path, names[0], ncols=2, sharey=True) as (left, right):
            for name in names:
                right.plot([0, 1], label=name)
            left.set_yticks(range(len(names)), names)
    assert left.figure.legends[0].get_window_extent().x0 > 0
    return [text.get_text() for text in left.figure.findobj(Text) if text.get_visible()]


@pytest.fixture
def installed(monkeypatch):
    """The system's font files, which are none until a test adds some."""
    paths = []
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: paths)
    fonts._fonts_for.cache_clear()
    fonts._warn_once.cache_clear()
    yield paths
    fonts._fonts_for.cache_clear()


@pytest.fixture
def warned(monkeypatch):
    messages = []
    monkeypatch.setattr(fonts.log, "warning", messages.append)
    return messages


def test_what_no_font_has_is_transliterated_with_one_warning(tmp_path, installed, warned):
    drawn(tmp_path / "first", ["北京" * 6, "上海" * 6, "天津" * 6, "重庆" * 6])
    texts = drawn(tmp_path / "second", NAMES)
    for shown in ("Москва", "Ελλάδα", "العربية", "BeiJing", "hindi", ":rocket:", "a<U+007F>b"):
        assert texts.count(shown) == 3  # at a tick of each panel, and in the legend
    assert len(warned) == 1 and "fonts-noto-cjk" in warned[0]


def test_an_installed_font_is_used_and_a_damaged_one_passed_over(installed, warned, write):
    damaged = write("no font", "Sans-Regular.ttf")
    installed += [str(damaged), f"{get_data_path()}/fonts/ttf/STIXGeneral.ttf"]
    assert drawn(damaged.parent / "figure", ["の"]).count("の") == 4
    assert not warned


def test_latex_is_given_a_transliteration_only_where_it_may_need_one():
    latex = latex_float(Table("t", "Корпус", ["name"], [["Corun\u0303a"], ["北京_1"]]))
    assert "\nCoruña " in latex and r"\mixtronword{北京}{BeiJing}\_1" in latex
    assert r"\caption{\mixtronword{Корпус}{Korpus}}" in latex
    assert "mixtronword" not in latex_float(Table("t", "Coruña", ["name"], [["a"]]))


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex", "lualatex"])
def test_latex_compiles_and_drops_no_character(engine, tmp_path):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    if (
        engine == "lualatex"
        and not subprocess.run(["kpsewhich", "luaotfload-main.lua"], capture_output=True).stdout
    ):
        pytest.skip("lualatex is installed without its font loader")
    codes = [*range(1, 0x250), *range(0x2010, 0x2030)]
    rows = [[name] for name in [*NAMES, *(chr(code) for code in codes if not chr(code).isspace())]]
    table = latex_float(Table("t", " ".join(NAMES), ["имя"], rows))
    preamble = r"\documentclass{article}\usepackage{booktabs}\tracinglostchars=3"
    (tmp_path / "t.tex").write_text(f"{preamble}\\begin{{document}}\n{table}\\end{{document}}")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert ran.returncode == 0, ran.stdout[-1000:].decode(errors="replace")
