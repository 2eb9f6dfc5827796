"""Finding gold and predictions in files, such as those that `predict` writes."""

import logging
from dataclasses import replace

from mixtron.corpus.files import read_table, with_roles
from mixtron.corpus.layout import Layout
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.parse import NBEST_LISTS, parser_of
from mixtron.corpus.relabel import misc_key, relabelled
from mixtron.corpus.table import Corpus
from mixtron.corpus.trees import checked_trees
from mixtron.errors import InputError

log = logging.getLogger(__name__)


def read_predicted_trees(path: str, reading: ReadOptions) -> Corpus:
    """Read a parser's output."""
    table, layout = _best_only(path, reading)
    corpus = checked_trees(with_roles(table, layout, reading, labelled=False), reading)
    return corpus if layout.format in ("conllu", "jsonl") else _added_trees(corpus)


def read_predicted_labels(path: str, reading: ReadOptions, gold: Corpus | None) -> Corpus:
    """Read a tagger's output. A file that is wider than gold has its labels in the last column.

    A file of one column holds only labels, as CRFsuite writes them, and so gives no words.
    """
    table, layout = _best_only(path, reading)
    if layout.width == 1 and layout.format == "columns":
        if gold is not None and table.table[0].types == gold.column("word").types:
            raise InputError("this holds only the words, and no predictions", table.source)
        return relabelled(replace(table, names={"label": 0}), reading)
    is_wider = gold is not None and layout.width > len(gold.table)
    if "predicted" in layout.names or (is_wider and parser_of(layout.format).keeps_gold):
        return _labelled_by(table, layout, reading, layout.names.get("predicted", -1))
    corpus = with_roles(table, layout, reading, labelled=True)
    if "misc" in corpus.names and corpus.column("label").types == ["_"]:
        in_misc = reading.model_copy(update={"label_column": "misc"})  # where `predict` puts spans
        spans = with_roles(table, layout, in_misc, labelled=True)
        return spans if misc_key(spans.names) else corpus
    if gold and "xpos" in gold.names and "xpos" in corpus.names and not reading.label_column:
        _warn_if_only_xpos_differs(gold, corpus)
    return corpus


def read_both_labellings(path: str, reading: ReadOptions) -> tuple[Corpus, Corpus]:
    """Read one file that has the predictions last, and gold before them or under its own name."""
    table, layout = _best_only(path, reading)
    if not parser_of(layout.format).keeps_gold or layout.width < 2:
        cause = "it has no two last columns of gold and predicted labels; give a second file"
        raise InputError(cause, table.source)
    predicted = _labelled_by(table, layout, reading, layout.names.get("predicted", -1))
    gold = with_roles(table, layout, reading, labelled=False)
    is_named = "predicted" in layout.names and "label" in gold.names
    if not (reading.label_column or is_named):
        gold = _labelled_by(table, layout, reading, -2)
    if set(gold.column("label").types).isdisjoint(predicted.column("label").types):
        log.warning("%s: the two columns share no label; perhaps it holds no predictions", path)
    return gold, predicted


def read_both_trees(path: str, reading: ReadOptions) -> tuple[Corpus, Corpus]:
    """Read one file that has the predicted trees last and the gold ones before them."""
    table, layout = _best_only(path, reading)
    if layout.format in ("conllu", "jsonl"):
        raise InputError("it holds only one tree; give the predicted file too", table.source)
    corpus = checked_trees(with_roles(table, layout, reading, labelled=False), reading)
    predicted = _added_trees(corpus)
    if reading.head_column and "head" not in layout.names:
        return corpus, predicted
    added = {name: at for name, at in predicted.names.items() if name != "word"}
    if len(corpus.table) <= 2 * len(added):
        raise InputError("it has no two sets of heads; give the predicted file too", corpus.source)
    before = {name: at - len(added) for name, at in added.items()}
    return replace(corpus, names={"word": corpus.names["word"], **before}), predicted


def _added_trees(corpus: Corpus) -> Corpus:
    """Name what `predict` adds to a column file: a head, or a head and a label."""
    last = len(corpus.table) - 1
    labelled = not all(cell.isdecimal() for cell in corpus.table[last].types)
    added = {"head": last - 1, "deprel": last} if labelled else {"head": last}
    return replace(corpus, names={"word": corpus.names["word"], **added})


def _labelled_by(table: Corpus, layout: Layout, reading: ReadOptions, position: int) -> Corpus:
    """Take the labels from this column, and the words from where they are in the gold file."""
    if reading.label_column not in layout.names and layout.header:
        reading = reading.model_copy(update={"label_column": None})  # the text had no such column
    corpus = with_roles(table, layout, reading, labelled=False)
    names = {"word": corpus.names["word"], "label": position % layout.width}
    return relabelled(replace(table, names=names), reading)


def _best_only(path: str, reading: ReadOptions) -> tuple[Corpus, Layout]:
    table, layout = read_table(path, reading)
    if table.oddities.get(NBEST_LISTS):
        cause = "this is an n-best list; score the output of plain `predict`"
        raise InputError(cause, table.source)
    return table, layout


def _warn_if_only_xpos_differs(gold: Corpus, predicted: Corpus) -> None:
    def same(name: str) -> bool:
        return gold.column(name).values() == predicted.column(name).values()

    if same("label") and not same("xpos"):
        log.warning("UPOS was scored, but only XPOS differs; see --label-column XPOS")
