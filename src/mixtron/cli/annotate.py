"""`mixtron predict --text`: raw text in, and for each sentence a line of JSON, or CoNLL-U, out."""

import json
import re
import sys
from collections.abc import Iterator
from itertools import count

from conllu.parser import DEFAULT_FIELDS

from mixtron.cli.writing import conllu_place
from mixtron.corpus.context import BatchInContext
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.paths import corpus_files
from mixtron.corpus.text import open_text, source_name
from mixtron.errors import InputError
from mixtron.tasks.annotation import TextBatch, annotated, text_frames
from mixtron.tasks.model import TrainedModel

# JSON lets these stand in a string, but many readers of JSON Lines would end the line there.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")

Frames = Iterator[BatchInContext[TextBatch]]


def run(
    model: TrainedModel,
    paths: list[str],
    reading: ReadOptions,
    *,
    lines: bool,
    each_sentence: bool,
    as_conllu: bool,
) -> None:
    """Print the sentences as they are labelled, in UTF-8 whatever the input's encoding."""
    for name in sorted(reading.model_fields_set - {"encoding"}):
        raise InputError(f"--{name.replace('_', '-')} is for corpus files, and not for --text")
    files, numbers = [file for path in paths for file in corpus_files(path)], count(1)
    for file in files:
        blocks, source = open_text(file, reading.encoding)[1], source_name(file)
        frames = text_frames(model, blocks, source, lines=lines, each_sentence=each_sentence)
        shown = source if len(files) > 1 else None
        texts = _conllu(model, frames, shown, numbers) if as_conllu else _json(model, frames, shown)
        for text in texts:
            sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
            sys.stdout.buffer.flush()


def _json(model: TrainedModel, frames: Frames, name: str | None) -> Iterator[str]:
    """Yield each batch of a file as JSON lines, which have the file's name if one is given."""
    named = {"file": name} if name else {}
    for frame in frames:
        records = (named | sentence for sentence in annotated(model, frame))
        text = "".join(f"{json.dumps(each, ensure_ascii=False)}\n" for each in records)
        yield _LINE_ENDS.sub(lambda end: f"\\u{ord(end[0]):04x}", text)


def _conllu(
    model: TrainedModel, frames: Frames, name: str | None, numbers: Iterator[int]
) -> Iterator[str]:
    """Yield each batch of a file as CoNLL-U. A name that is given is that of its first document."""
    document, identity = None, f" id = {_one_line(name)}" if name else ""
    for frame in frames:
        parts = []
        for sentence, rows in zip(frame.batch.sentences, _rows(model, frame), strict=True):
            if sentence.document != document:
                parts.append(f"# newdoc{identity}\n")
                document, identity = sentence.document, ""
            said = _one_line(sentence.text(0, len(sentence.tokens) - 1))
            parts.append(f"# sent_id = {next(numbers)}\n# text = {said}\n{rows}\n")
        yield "".join(parts)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _rows(model: TrainedModel, frame: BatchInContext[TextBatch]) -> Iterator[str]:
    """Label a batch, and yield each sentence's rows of CoNLL-U."""
    predicted = model.predicted_columns(frame.corpus)
    column, key = conllu_place(model)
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
        yield "".join(rows)
