"""This stage of the reader refuses columns and labels that make no sense in their roles.

It changes nothing. Each refusal names the option that settles the doubt.
"""

import logging
import re
import shlex
from collections.abc import Iterator
from difflib import get_close_matches
from unicodedata import normalize

import numpy as np

from mixtron.config.limits import MANY_LABELS
from mixtron.corpus.layout import PLAIN_TEXT, Layout
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.relabel import misc_key, span_keys
from mixtron.corpus.roles import ANY_LABELS, NUMBERING, role_of
from mixtron.corpus.schemes import (
    NOT_KNOWN,
    UNLABELLED,
    Spelling,
    has_mostly_span_labels,
    marks_spans,
    spelling_of,
)
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError

log = logging.getLogger(__name__)

_ENOUGH_TOKENS = 20  # below which any shares may come about by chance
_LONG_SENTENCE, _MOST_STOPS = 200, 3  # with more tokens and more full stops, it is several
_ENDLESS_SENTENCE = 1000  # and with so many tokens, even without them
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z-]+)?:(?!//)")
_LEAST_OUTSIDE = 0.25  # of the tokens, for bare types; a tag set may have a rare tag O
_UNCAPITALISED = re.compile("o|[bieslumw]-.+")
_MOST_MENDED = 10  # labels, in one message
_MOST_CHOICES = 4


def check_roles(corpus: Corpus, layout: Layout, options: ReadOptions, *, labelled: bool) -> None:
    """Refuse roles that are very likely wrong, and name the option that settles them."""
    for doubt in _doubts(corpus, layout, options, labelled):
        raise InputError(doubt, *corpus.place(0))
    if labelled:
        require_labels_of_task(corpus, options)
        _warn_of_twin_labels(corpus)
        _warn_of_joined_items(corpus)
    words = corpus.column("word")
    prefix = _LANGUAGE.match(words.types[0])
    if prefix and len(words.types) > 2 and all(map(_LANGUAGE.match, words.types)):
        cause = "so affixes and shapes will be useless; remove it"
        log.warning("%s: every word has a prefix like %r, %s", corpus.source, prefix[0], cause)


def _doubts(corpus: Corpus, layout: Layout, options: ReadOptions, labelled: bool) -> Iterator[str]:
    """Yield the reasons to doubt the columns that were taken by default, the best first."""
    words, is_columns = corpus.column("word"), layout.format == "columns"
    is_unnamed = is_columns and not layout.header
    words_are_guessed = is_unnamed and not options.word_column
    if is_columns and words.types == ["_"] and corpus.tokens > 1:
        yield "the column of words is empty; see --word-column"
    if is_columns and options.format not in ("columns", "tsv"):
        yield from _sentences_in_cells(corpus, corpus.table if words_are_guessed else [words])
    if words_are_guessed:
        yield from _ids_as_words(corpus)
    if labelled and not options.label_column:
        yield from _two_label_columns(corpus, layout, options)
        if words_are_guessed:
            yield from _labels_first(corpus)
        if is_unnamed:
            yield from _remarks_as_labels(corpus)
    has_tags = labelled and corpus.position("head") != corpus.position("label")
    tags = corpus.column("label").types if has_tags and layout.format == "jsonl" else ()
    if tags and all(tag.lstrip("-").isdecimal() for tag in tags):
        yield "the tags are numbers; give their names, as in --label-names O,B-PER,I-PER"


def require_labels_of_task(corpus: Corpus, options: ReadOptions) -> None:
    """Refuse span labels that were taken by default, where another column may be the task's.

    Unnamed columns are taken to be in CoNLL-2003's order, in which entities come last.
    """
    if options.label_column or not any(map(options.prefers, ("pos", "chunk", "ner"))):
        return
    named = {at for name, at in corpus.names.items() if options.prefers(name)}
    if (label := corpus.position("label")) is None or label in named:
        return
    rivals = [at for at in _other_columns(corpus) if at in named or not options.prefers("ner")]
    if not (rivals and marks_spans(corpus.column("label"))):
        return
    if rivals := [at for at in rivals if marks_spans(corpus.table[at]) != options.prefers("pos")]:
        cause = f"columns {rivals[0]} and {label} both hold span labels"
        if options.prefers("pos"):
            cause = f"column {label} holds span labels, where POS tags were expected"
        choices = _label_choices(corpus, [*rivals, label])
        raise InputError(f"{cause}; pass {choices}", *corpus.place(0))


def check_sentence_breaks(corpus: Corpus, layout: Layout, options: ReadOptions) -> None:
    """Refuse a file or document that is read as one sentence, and is too long to be one."""
    is_declared = options.sentence_column or "sentence" in layout.names
    if layout.format != "columns" or is_declared or corpus.longest <= _LONG_SENTENCE:
        return
    import regex  # slow to import; `re` lacks Unicode's properties

    _, firsts, sentences = np.unique(corpus.documents, return_index=True, return_counts=True)
    alone, lengths = firsts[sentences == 1], np.diff(corpus.offsets)
    is_stop = regex.compile(r"\p{Sentence_Terminal}+").fullmatch
    are_stops = corpus.column("word").where(lambda word: bool(is_stop(word)))
    stops = np.add.reduceat(are_stops, corpus.offsets[:-1], dtype=int)
    has_many = (lengths > _LONG_SENTENCE) & (stops > _MOST_STOPS) & (len(alone) == len(corpus))
    for sentence in alone[(has_many | (lengths > _ENDLESS_SENTENCE))[alone]][:1]:
        raise InputError(
            f"no blank line parts the {lengths[sentence]:,} tokens from here on; put one after each"
            " sentence, or name a column of sentence ids with --sentence-column, or to read them"
            " as one sequence pass --sentence-column none",
            *corpus.place(int(corpus.offsets[sentence])),
        )


def _warn_of_twin_labels(corpus: Corpus) -> None:
    """Point out a likely slip of the keyboard. In a large tag set, case may tell tags apart."""
    labels, seen = corpus.column("label"), dict[str, str]()
    for label in labels.types if len(labels.types) <= MANY_LABELS else ():
        twin = seen.setdefault(normalize("NFKC", label).casefold().rstrip(".") or label, label)
        if twin != label:
            cause = f"{label!r:.40} and {twin!r:.40} are two labels; --label-map can merge them"
            log.warning("%s:%d: %s", *corpus.first_place(labels, label), cause)
            return


def _warn_of_joined_items(corpus: Corpus) -> None:
    """Point out a span label in MISC that runs into the next item, for want of a `|`."""
    labels = corpus.column("label")
    if misc_key(corpus.names) and marks_spans(labels):
        for label in [label for label in labels.types if "=" in label][:1]:
            cause = f"the label {label!r:.40} runs into another item; --label-map can rename it"
            log.warning("%s:%d: %s", *corpus.first_place(labels, label), cause)


def _sentences_in_cells(corpus: Corpus, suspects: list[Column]) -> Iterator[str]:
    """Doubt rows that are whole sentences, whether in one cell or with a word in each."""
    if len(suspects) > 3 and all(cell[-1] in ".!?" for cell in corpus.table[-1].types):
        yield PLAIN_TEXT
    spaced = [c for c in corpus.table if " " in "".join(c.types)]
    spaced = [c for c in spaced if c.where(lambda cell: " " in cell[1:]).mean() > 0.5]
    long = [c for c in spaced if c.where(lambda cell: cell.count(" ") > 1).mean() > 0.5]
    if any(column in long or (column in spaced and len(spaced) > 1) for column in suspects):
        yield (
            "each row holds a whole sentence in a cell, where one token was expected; put a token"
            " on each row, or use JSON lines, or to tag plain text `predict --text`"
            " (--format columns reads these as tokens)"
        )


def _share_repeated(column: Column) -> float:
    return float(np.mean(column.codes[1:] == column.codes[:-1]))


def _remarks_as_labels(corpus: Corpus) -> Iterator[str]:
    """Doubt a last column that seldom changes, as an annotator's name does, after span labels."""
    label, labels = corpus.names["label"], corpus.column("label")
    is_remark = corpus.tokens > 1 and _share_repeated(labels) > 0.6 and not marks_spans(labels)
    if is_remark and (spans := _other_span_columns(corpus)):
        cause = f"column {label} stays the same from row to row, and holds no span labels"
        yield f"{cause}; pass {_label_choices(corpus, [*spans, label])}"


def _ids_as_words(corpus: Corpus) -> Iterator[str]:
    if corpus.tokens < _ENOUGH_TOKENS or len(corpus.table) < 3:
        return
    words = corpus.column("word")
    varied = (column for column in corpus.table if len(column.types) > 7)
    if _share_repeated(words) > 0.6 and any(_share_repeated(column) < 0.5 for column in varied):
        yield (
            f"column {corpus.names['word']} ({words.types[0]!r:.30}) stays the same from row to"
            " row, as ids do; pass --word-column, and --sentence-column if it names the sentences"
        )


def _two_label_columns(corpus: Corpus, layout: Layout, options: ReadOptions) -> Iterator[str]:
    """Doubt a second column of span labels, unless POS tags precede it or names tell them apart."""
    word, label = corpus.names["word"], corpus.names["label"]
    if layout.format == "conllu" or not marks_spans(corpus.table[label]):
        return
    others = {word + 1} - {layout.width}
    if layout.header:
        names = layout.names.items()
        labels = {at for name, at in names if role_of(name) == "label" or options.prefers(name)}
        plain = {at for name, at in names if re.fullmatch(ANY_LABELS, name)}
        others = plain - {layout.names["label"]} if label in labels else set(range(layout.width))
    for at in sorted(others - {word, label}):
        if marks_spans(corpus.table[at]):
            cause = f"columns {at} and {label} both hold span labels"
            yield f"{cause}; say which to use, as in --label-column {at}"


def _labels_first(corpus: Corpus) -> Iterator[str]:
    words, labels = corpus.column("word"), corpus.column("label")
    counts = np.bincount(labels.codes)
    is_open_class = len(counts) > max(len(words.types), 12) and (counts == 1).mean() > 0.3
    if marks_spans(words) and not marks_spans(labels):
        cause = f"the words ({words.types[0]!r:.20}, ...) are span labels"
    elif is_open_class and corpus.tokens >= _ENOUGH_TOKENS:
        cause = f"the {corpus.tokens:,} tokens have {len(counts):,} labels"
        cause += ", more than they have words"
    else:
        return
    first = corpus.names["word"]
    word = max(range(first + 1, len(corpus.table))[:2], key=lambda at: len(corpus.table[at].types))
    yield f"{cause}; if the label comes first, pass --label-column {first} --word-column {word}"


def _other_columns(corpus: Corpus) -> list[int]:
    """List the columns that could be the labels in place of those that are."""
    names, roles = corpus.names, ("word", "label", "predicted")
    taken = {names[name] for name in names if name in roles or role_of(name) in NUMBERING}
    return [at for at, each in enumerate(corpus.table) if at not in taken and each.types != ["_"]]


def _other_span_columns(corpus: Corpus) -> list[int]:
    return [at for at in _other_columns(corpus) if marks_spans(corpus.table[at])]


def _label_choices(corpus: Corpus, positions: list[int]) -> str:
    """Word the option for the first few columns and the last, each with a common value."""

    def choice(at: int) -> str:
        column = corpus.table[at]
        counts = np.bincount(column.codes, weights=column.where("O".__ne__))
        return f"--label-column {at} (as {column.types[counts.argmax()]!r:.20})"

    return " or ".join(map(choice, [*positions[:-1][:_MOST_CHOICES], positions[-1]]))


def require_span_labels(corpus: Corpus, *, like: Corpus | None = None) -> None:
    """Refuse, by line, a label that marks no span. Predictions may be bare types `like` gold's."""
    labels = corpus.column("label")
    spelling = spelling_of(labels)
    if spelling.is_bare:
        gold = (like or corpus).column("label")
        outside = gold.where("O".__eq__)
        too_few = outside.sum() < max(2, _LEAST_OUTSIDE * len(outside))
        has_positions = any(label.startswith(("B-", "I-")) for label in labels.types)
        if not spelling_of(gold).is_bare or too_few or has_positions:
            spelling = Spelling()
    blanks = (UNLABELLED, NOT_KNOWN) if like is None else ()
    given = [label for label in labels.types if label not in blanks]
    if strays := [label for label in given if not spelling.fits(label)]:
        advice = _advice(corpus, strays, spelling)
        cause = f"{strays[0]!r:.40} is not a span label like O, B-PER or I-PER; {advice}"
        raise InputError(cause, *corpus.first_place(labels, strays[0]))
    if spelling.is_bracketed:
        _require_balanced(corpus, labels)
    elif UNLABELLED in labels.types and spelling.outside not in labels.types:
        cause = "there is no label O; if `_` or an empty cell stands for it, pass --label-map _=O"
        raise InputError(cause, *corpus.first_place(labels, UNLABELLED))


def _advice(corpus: Corpus, strays: list[str], spelling: Spelling) -> str:
    """Say how to mend some labels that mark no span, or else which columns hold spans."""
    labels = corpus.column("label")
    if 2 * labels.where(str.isdecimal).sum() > corpus.tokens:
        return "say what numbers stand for, as in --label-names O,B-PER,I-PER"
    is_uncapitalised = _UNCAPITALISED.fullmatch(strays[0])
    if is_uncapitalised or 2 * labels.where(spelling.fits).sum() > corpus.tokens:
        known = [label for label in labels.types if spelling.fits(label)]
        pairs = (f"{x}={_mended(x, known)}" for x in strays[:_MOST_MENDED])
        maps = " ".join(f"--label-map {shlex.quote(pair):.100}" for pair in pairs)
        more = f" (and {len(strays) - _MOST_MENDED} more)" * (len(strays) > _MOST_MENDED)
        skip = ", or --skip-malformed" * has_mostly_span_labels(labels)
        return "prefixes are capitals; " * bool(is_uncapitalised) + f"pass {maps}{more}{skip}"
    if spans := _other_span_columns(corpus):
        return f"pass {_label_choices(corpus, spans)}"
    if "misc" in corpus.names and (keys := span_keys(corpus.column("misc"))):
        return f"for the span labels in MISC, pass --label-column {shlex.quote(keys[0]):.40}"
    return "check --task and --label-column"


def _mended(stray: str, known: list[str]) -> str:
    """Suggest a label. Even the type X is near enough to B-X, since X=O would drop its spans."""
    if _UNCAPITALISED.fullmatch(stray):
        return stray[0].upper() + stray[1:]
    return [*get_close_matches(stray, known, 1, cutoff=0.5), "O"][0]


def _require_balanced(corpus: Corpus, labels: Column) -> None:
    opens, shuts = labels.where(lambda x: x[0] == "("), labels.where(lambda x: x[-1] == ")")
    depth = np.cumsum(opens.astype(int) - shuts)
    wrong = (depth < 0) | (depth + shuts > 1)
    wrong[corpus.offsets[1:] - 1] |= depth[corpus.offsets[1:] - 1] > 0
    if wrong.any():
        cause = "the brackets of these spans do not pair up within the sentence, or they nest"
        raise InputError(cause, *corpus.place(int(wrong.argmax())))


def unlabelled_tokens(corpus: Corpus) -> np.ndarray:
    """Mark the tokens whose label is `_`, unless that is a value, as in FEATS and MISC."""
    labels, names = corpus.column("label"), corpus.names
    if names["label"] in (names.get("feats"), names.get("misc")) and misc_key(names) is None:
        return np.zeros(corpus.tokens, bool)
    if labels.types == [UNLABELLED]:
        raise InputError("the label column holds only _; see --label-column", corpus.source)
    return labels.where(UNLABELLED.__eq__)


def labelled_tokens(corpus: Corpus, *, whole_sentences: bool) -> np.ndarray:
    """Mark the tokens whose label is known, or whose sentence's all are. Warn of the others."""
    if (known := ~unlabelled_tokens(corpus)).all():
        return known
    sentence = corpus.sentence_numbers
    lacking = np.unique(sentence[~known])
    place = corpus.place(int(known.argmin()))
    if whole_sentences and not (known := ~np.isin(sentence, lacking)).any():
        cause = "every sentence has a label `_`; if that is a label, name it as in --label-map _=O"
        raise InputError(cause, *place)
    log.warning(
        "%s:%d: left out %s tokens in %s of the %s sentences, for a label that is `_` or skipped",
        *place,
        *(f"{count:,}" for count in ((~known).sum(), len(lacking), len(corpus))),
    )
    return known
