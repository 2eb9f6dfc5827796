"""This module writes predictions: into a corpus's own text, or as JSON lines or CoNLL-U."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from conllu.parser import DEFAULT_FIELDS

from mixtron.corpus.context import BatchInContext
from mixtron.corpus.formats.conllu import is_plus
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.parse import Batch
from mixtron.corpus.relabel import SPAN_KEYS, misc_key, misc_values, relabelled
from mixtron.corpus.table import Column
from mixtron.errors import InputError
from mixtron.jit.threads import Threads
from mixtron.models.model import TrainedModel
from mixtron.tasks import TASKS

if TYPE_CHECKING:  # it is slow to import
    from mixtron.models.annotation import TextBatch

# JSON lets these stand in a string, but many readers of JSON Lines would end the line there.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")


@dataclass(frozen=True)
class Writer:
    """A writer gives one batch's predictions as text in the batch's own format."""

    model: TrainedModel
    frame: BatchInContext[Batch]
    reading: ReadOptions

    def with_known_labels(self) -> "Writer":
        """Give its corpus the labels that stand where predictions go. MISC need not have them."""
        corpus, width = self.frame.corpus, self.frame.batch.parser.layout.width
        name, key = self._conllu_target if self._is_conllu else ("label", None)
        if corpus.position(name) is None or len(corpus.table) > width:
            cause = "--keep-labels finds no labels; give the columns of training, or --label-column"
            raise InputError(cause, corpus.source)
        labels = misc_values(corpus.column(name), key) if key else corpus.column(name)
        corpus = relabelled(corpus.with_columns({"label": labels}), self.reading)
        return replace(self, frame=replace(self.frame, corpus=corpus))

    def predictions(self) -> str:
        """Write the best labelling, or the tree."""
        batch, columns = self.frame.batch, self.model.predicted_columns(self.frame.corpus)
        own = {name: replace(c, codes=c.codes[self.frame.tokens]) for name, c in columns.items()}
        if "label" in own:
            return batch.written(self._placed(batch, own["label"]))
        if self._is_conllu and "pos" in own:
            own[_name_of(batch.corpus.names, "pos") or "upos"] = own.pop("pos")
        return batch.written(own)

    def candidates(self, nbest: int) -> Iterator[str]:
        """Write each sentence once for each labelling, under comments that rank and score it."""
        batch = self.frame.batch
        if not batch.parser.takes_comments:
            cause = f"the format {batch.parser.layout.format} has no room for an n-best list"
            raise InputError(f"{cause}; use a column file or CoNLL-U", batch.corpus.source)
        lists = self.model.predict_nbest(self.frame.corpus, nbest)[self.frame.sentences]
        for (before, sentence), found in zip(batch.sentences(), [*lists, []], strict=True):
            yield before
            for rank, (labels, score) in enumerate(found, 1):
                if rank > 1:
                    yield "\n"
                yield f"# rank = {rank}\n# score = {score:.6f}\n"
                yield sentence.written(self._placed(sentence, Column.of(labels)))

    def confidences(self) -> str:
        """Write two columns before the label, which stays last; in CoNLL-U, an item of MISC."""
        batch = self.frame.batch
        sentences = self.model.predict_confidence(self.frame.corpus)[self.frame.sentences]
        tokens = [token for sentence in sentences for token in sentence]
        placed = self._placed(batch, Column.of([label for label, _, _ in tokens]))
        of_tokens = Column.of([f"{p:.4f}" for _, p, _ in tokens])
        if self._is_conllu:
            misc = placed.get("misc") or _misc(batch)
            return batch.written(placed | {"misc": _with_items(misc, "Confidence", of_tokens)})
        of_spans = Column.of(["-" if p is None else f"{p:.4f}" for _, _, p in tokens])
        return batch.written({"token_confidence": of_tokens, "span_confidence": of_spans} | placed)

    @property
    def _is_conllu(self) -> bool:
        return self.frame.batch.parser.layout.format == "conllu"

    def _placed(self, batch: Batch, labels: Column) -> dict[str, Column]:
        """Name the column that the labels become."""
        if not self._is_conllu:
            return {"predicted": labels}
        name, key = self._conllu_target
        return {name: _with_items(_misc(batch), key, labels) if key else labels}

    @cached_property
    def _conllu_target(self) -> tuple[str, str | None]:
        """Name the column to fill, and the key, if the labels are to be items of MISC."""
        batch, asked, card = self.frame.batch, self.reading.label_column, self.model.card
        own, trained, task = batch.parser.layout.names, card.columns.names, TASKS[card.task]
        learned = _learned_column(trained)
        if asked:
            name = _name_of(batch.corpus.names, "label")
        elif learned in own or (learned and is_plus(batch.parser.layout)):
            name = learned
        else:
            name = task.conllu_column or next(filter(self.reading.prefers, own), None)
        if name is None:
            cause = "CoNLL-U has no column for these labels; choose one, as in --label-column MISC"
            raise InputError(cause, batch.corpus.source)
        if name in ("id", "form"):
            raise InputError("--label-column may not overwrite ID or FORM", batch.corpus.source)
        if name != "misc":
            return name, None
        if asked and asked.lower() != "misc" and not asked.lstrip("-").isdecimal():
            return name, asked.upper() if asked.upper() in SPAN_KEYS else asked
        is_whole = learned == "misc" and task.name.upper() not in SPAN_KEYS
        return name, misc_key(trained) or (None if is_whole else task.name.upper())


def _learned_column(trained: dict[str, int]) -> str | None:
    """Name the column that a model learned, if its corpus was CoNLL-U."""
    return _name_of(trained, "label") if "form" in trained else None


def _name_of(names: dict[str, int], role: str) -> str | None:
    """Give the file's own name of the column that has a role."""
    own = (name for name in names if name not in ("word", "pos", "label"))
    return min((name for name in own if names[name] == names.get(role)), key=len, default=None)


def _misc(batch: Batch) -> Column:
    corpus = batch.corpus
    return corpus.column("misc") if "misc" in corpus.names else Column.blank(len(corpus.lines))


def _with_items(cells: Column, key: str, values: Column) -> Column:
    """End each cell with KEY=VALUE, in place of any earlier value."""

    def others(cell: str) -> list[str]:
        return [item for item in cell.split("|") if item != "_" and not item.startswith(f"{key}=")]

    pairs = zip(cells.values(), values.values(), strict=True)
    return Column.of(["|".join([*others(cell), f"{key}={value}"]) for cell, value in pairs])


def as_json_lines(sentences: Iterable[dict[str, Any]], name: str | None) -> str:
    """Write labelled sentences of raw text, with their file's name if one is given."""
    named = {"file": name} if name else {}
    text = "".join(f"{json.dumps(named | each, ensure_ascii=False)}\n" for each in sentences)
    return _LINE_ENDS.sub(lambda end: f"\\u{ord(end[0]):04x}", text)


def as_conllu(
    model: TrainedModel,
    frames: Iterator[BatchInContext["TextBatch"]],
    name: str | None,
    numbers: Iterator[int],
    threads: Threads,
) -> Iterator[str]:
    """Yield each batch of raw text as CoNLL-U. A given name is that of its first document."""
    document, identity = None, f" id = {_one_line(name)}" if name else ""
    for labelled in threads.in_order(lambda frame: list(_rows(model, frame)), frames):
        parts = []
        for sentence, rows in labelled:
            if sentence.document != document:
                parts.append(f"# newdoc{identity}\n")
                document, identity = sentence.document, ""
            said = _one_line(sentence.text(0, len(sentence.tokens) - 1))
            parts.append(f"# sent_id = {next(numbers)}\n# text = {said}\n{rows}\n")
        yield "".join(parts)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _rows(model: TrainedModel, frame: BatchInContext["TextBatch"]) -> Iterator[tuple[Any, str]]:
    """Label a batch, and yield each sentence with its rows of CoNLL-U."""
    predicted = model.predicted_columns(frame.corpus)
    task, trained = TASKS[model.card.task], model.card.columns.names
    learned, key = _learned_column(trained), misc_key(trained) or task.name.upper()
    column = learned if learned in DEFAULT_FIELDS else task.conllu_column or "misc"
    names = {"label": column, "pos": "upos"}
    cells = {names.get(n, n): iter(own.values()[frame.tokens]) for n, own in predicted.items()}
    for sentence in frame.batch.sentences:
        rows: list[str] = []
        after = [*sentence.spaces[1:], sentence.has_space_after]
        for at, token in enumerate(sentence.tokens):
            # The UD scorer refuses a sentence with no tree, so a tagger's is a bare chain.
            row = {"id": str(len(rows) + 1), "form": token.strip() or "_", "head": str(len(rows))}
            row |= {name: next(own) for name, own in cells.items()}
            if token.isspace() and "head" not in cells:
                continue  # CoNLL-U has no such word
            has_space = after[at] or "".join(sentence.tokens[at + 1 : at + 2]).isspace()
            items = [f"{key}={row['misc']}"] if "misc" in row else []
            row["misc"] = "|".join(items + ["SpaceAfter=No"] * (not has_space)) or "_"
            rows.append("\t".join(row.get(name, "_") for name in DEFAULT_FIELDS) + "\n")
        yield sentence, "".join(rows)
