"""A corpus's labels: mapping them as the user asks, checking them, and leaving out the missing."""

import logging
import re
import shlex
import unicodedata
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from mixtron.corpus import schemes
from mixtron.corpus.misc import span_keys
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.partial_spans import keeping_marks
from mixtron.corpus.roles import label_choices, other_columns
from mixtron.corpus.spellings import UNLABELLED, Spelling, spelling_of
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError

log = logging.getLogger(__name__)

_LEAST_OUTSIDE = 0.25  # of the tokens, for bare types; a tag set may have a rare tag O
_UNCAPITALISED = re.compile("o|[bieslumw]-.+")
_MOST_MENDED = 10  # labels, in one message


def relabelled(corpus: Corpus, options: ReadOptions) -> Corpus:
    """Name, cut and map the labels, in that order. What is to be skipped becomes `_`."""
    return keeping_marks(lambda whole: _relabelled(whole, options), corpus)


def _relabelled(corpus: Corpus, options: ReadOptions) -> Corpus:
    names = {str(number): name for number, name in enumerate(options.label_names)}
    mapping = options.label_map

    def renamed(label: str) -> str:
        label = names.get(label, unicodedata.normalize("NFC", label).strip(" "))
        label = re.sub(options.label_cut, "", label) if options.label_cut else label
        return mapping.get(label, label) or UNLABELLED

    before = corpus.column("label")
    for label in before.types if names else ():
        if label.lstrip("-").isdecimal() and label not in names and label not in mapping:
            cause = f"--label-names has {len(names)} names, and none for {label:.20}"
            raise InputError(cause, *corpus.first_place(before, label))
    _warn_of_misspelt_keys(corpus, mapping)
    labels = before.renamed(renamed)
    if (options.skip_malformed or mapping) and schemes.has_mostly_span_labels(labels):
        if options.skip_malformed:
            spelling = spelling_of(labels)
            labels = labels.renamed(lambda label: label if spelling.fits(label) else UNLABELLED)
        labels = _with_types_mapped(labels, corpus.offsets, mapping)
    return corpus.with_columns({"label": labels})


def _warn_of_misspelt_keys(corpus: Corpus, mapping: dict[str, str]) -> None:
    """Point out a key that only nearly matches. One file may well lack a label altogether."""
    labels = corpus.column("label").types if mapping else []
    present = {*labels, *(parsed[1] for parsed in map(schemes.parse_label, labels) if parsed)}
    for key in sorted(mapping.keys() - present):
        meant = re.split("[,=]", key)[0].casefold()
        for near in sorted(x for x in present - {mapping[key]} if x.casefold() == meant)[:1]:
            cause = f"--label-map finds no {key!r:.40}, though there is {near!r:.40}"
            log.warning("%s: %s; it takes one OLD=NEW at a time", corpus.source, cause)


def _with_types_mapped(labels: Column, offsets: np.ndarray, mapping: dict[str, str]) -> Column:
    """Map through the spans, so that two neighbours whose types are merged stay two."""
    spans, spelling = schemes.spans_of(labels, offsets), spelling_of(labels)
    # A new name such as B-Org is a whole label, and so the old one was no type. B may be a type.
    mapping = {old: "O" if new == spelling.outside else new for old, new in mapping.items()}
    mapping = {old: new for old, new in mapping.items() if len(new) < 2 or not spelling.fits(new)}
    if mapping.keys().isdisjoint(spans.types):
        return labels
    kinds = Column(spans.types, spans.kinds).renamed(lambda kind: mapping.get(kind, kind) or "O")
    mapped = replace(spans, kinds=kinds.codes, types=kinds.types)
    mapped = mapped.keep(kinds.where(lambda kind: kind not in ("O", UNLABELLED)))
    new = spelling.written(
        schemes.labels_of(mapped, offsets, schemes.detect_scheme(labels, offsets))
    )
    values = np.array(new.types, object)[new.codes]
    unread = labels.where(lambda label: not spelling.fits(label))  # which are refused later
    values[unread] = np.array(labels.types, object)[labels.codes[unread]]
    values[spans.starts[kinds.where(UNLABELLED.__eq__)]] = UNLABELLED
    return Column.of(values.tolist())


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
    given = [label for label in labels.types if label != UNLABELLED or like is not None]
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
        skip = ", or --skip-malformed" * schemes.has_mostly_span_labels(labels)
        return "prefixes are capitals; " * bool(is_uncapitalised) + f"pass {maps}{more}{skip}"
    if spans := [at for at in other_columns(corpus) if schemes.marks_spans(corpus.table[at])]:
        return f"pass {label_choices(corpus, spans)}"
    if "misc" in corpus.names and (keys := span_keys(corpus.column("misc"))):
        return f"for the span labels in MISC, pass --label-column {shlex.quote(keys[0]):.40}"
    return "check --task and --label-column"


def _mended(stray: str, known: list[str]) -> str:
    """Suggest a label. Even the type X is near enough to B-X, since X=O would drop its spans."""
    if _UNCAPITALISED.fullmatch(stray):
        return stray[0].upper() + stray[1:]
    return [*get_close_matches(stray, known, 1, cutoff=0.5), "O"][0]


def are_span_labels(corpus: Corpus) -> bool:
    """Tell whether a span task would take a corpus's labels."""
    try:
        require_span_labels(corpus)
    except InputError:
        return False
    return corpus.column("label").types != [UNLABELLED]


def _require_balanced(corpus: Corpus, labels: Column) -> None:
    opens, shuts = labels.where(lambda x: x[0] == "("), labels.where(lambda x: x[-1] == ")")
    depth = np.cumsum(opens.astype(int) - shuts)
    wrong = (depth < 0) | (depth + shuts > 1)
    wrong[corpus.offsets[1:] - 1] |= depth[corpus.offsets[1:] - 1] > 0
    if wrong.any():
        cause = "the brackets of these spans do not pair up within the sentence, or they nest"
        raise InputError(cause, *corpus.place(int(wrong.argmax())))


def labelled_tokens(corpus: Corpus, *, whole_sentences: bool) -> np.ndarray:
    """Mark the tokens whose label is known, or whose sentence's all are. Warn of the others.

    In CoNLL-U's FEATS and MISC, `_` is itself a value: that there are no items.
    """
    labels, names = corpus.column("label"), corpus.names
    is_value = names["label"] in (names.get("feats"), names.get("misc"))
    known = labels.where(lambda label: label != UNLABELLED)
    if known.all() or (is_value and not any(name.startswith("misc:") for name in names)):
        return np.ones(corpus.tokens, bool)
    if not known.any():
        raise InputError("the label column holds only _; see --label-column", corpus.source)
    sentence = np.repeat(np.arange(len(corpus)), np.diff(corpus.offsets))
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
