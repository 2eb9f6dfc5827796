"""This stage of the reader makes the guesses, and records them in a `Layout`.

A file is what `--format` says, or what it declares by its name or its first lines, or else columns.
Those lines settle all but the columns' roles, which are judged by the values in the parsed table.
"""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from mixtron.corpus.formats import FORMATS
from mixtron.corpus.formats.inline import tagged_share
from mixtron.corpus.layout import BLANKS, Layout, data_lines
from mixtron.corpus.lines import Lines
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.parse import SAMPLE_LINES, parser_of
from mixtron.corpus.roles import ANY_LABELS, CONLLX_NAMES, ENTITIES, NUMBERING, position_of, role_of
from mixtron.corpus.schemes import marks_spans
from mixtron.corpus.table import Corpus
from mixtron.corpus.trees import NO_HEADS
from mixtron.errors import InputError

log = logging.getLogger(__name__)

_SAMPLE_TOKENS = 10_000
_NOT_READ = "which mixtron does not read (an unsupported format); export it as CoNLL or JSON lines"
# What a file's first line gives away, where reading it as columns would make no sense.
_FIRST_LINES = {
    r"#FORMAT=WebAnno.*|# ?webanno\..*| ?# de\.tudarmstadt\.ukp\..*": f"WebAnno TSV, {_NOT_READ}",
    r"T[0-9]+\t\S+ [0-9]+ [0-9][0-9; ]*\t.*": f"brat's standoff, {_NOT_READ}",
    r"<(\?xml|!DOCTYPE|html|TEI|corpus|text|doc|DOC)\b.*>": f"XML or HTML, {_NOT_READ}",
    r"#FORMAT [0-9]|#BOS [0-9].*|%% word\s.*": f"NEGRA's export, {_NOT_READ}",
    r'\[(\{|\{".*|\[".*)': "one JSON array; put a record on each line, as by jq -c '.[]'",
    r"```\w*": "a Markdown code fence; remove it, and the one at the end",
}
_UNDECLARED = {"brackets": r"\( ?\([A-Z]\S* .*|\(\w+ \(\w+ .*", "fields": r"<(\w+)> .* </\1>.*"}
_TAG_SEPARATORS = "/_|\\#:^"


def take_sample(blocks: Iterator[Lines], options: ReadOptions) -> Lines:
    """Take lines up to the end of a sentence, and no more, so that a live pipe gets its answer."""
    sample = Lines.of([])
    by_line = parser_of(options.format).line_is_sentence
    for block in blocks:
        sample = Lines.joined([sample, block])
        has_blank = not all(map(str.strip, sample[max(len(sample) - 3, 0) :]))
        has_ended = by_line or has_blank or sample[-1].startswith('{"')
        if len(sample) >= SAMPLE_LINES or (any(sample[options.skip_lines :]) and has_ended):
            break
    return sample


def sniff_layout(sample: Lines, options: ReadOptions, source: str, encoding: str) -> Layout:
    """Choose a file's format, and have that format find its columns in the first lines."""
    if len(sample) < SAMPLE_LINES and not any(line.strip(BLANKS) for line in sample):
        raise InputError("the file is empty", source)
    skipped = options.skip_lines or 0
    sample = sample[: SAMPLE_LINES + skipped]
    name = options.format or _format(sample[skipped:], skipped, source)
    layout = Layout(name, encoding, skipped_lines=skipped, comments=options.comments)
    return parser_of(name).sniff(layout, sample, options, source)


def _format(lines: Lines, skipped: int, source: str) -> str:
    """Give the format that a file declares, or else `columns` if it looks like nothing else."""
    _refuse_by_first_line(lines, skipped, source)
    suffixes = {suffix.lower() for suffix in PurePath(source).suffixes[-2:]}
    first = next(iter(data_lines(lines[:100].strings())), "").strip(BLANKS)
    for name in reversed(FORMATS):
        if parser_of(name).is_declared(suffixes, first, lines):
            return name
    if ".json" in suffixes and first.startswith(("[", "{")):
        raise InputError("this is one JSON value; put a record on each line, as by jq -c", source)
    if ".csv" in suffixes:
        return "csv"
    _refuse_undeclared(data_lines(lines[:30]), source)
    return "columns"


def _refuse_by_first_line(lines: Lines, skipped: int, source: str) -> None:
    number, first = next(((n, x) for n, x in enumerate(lines, 1) if x.strip(BLANKS)), (0, ""))
    if first.strip() == "[" and (opening := "".join(lines[number : number + 1]).strip()):
        first = f"[{opening}"  # as JSON is indented
    for pattern, what in _FIRST_LINES.items():
        if re.fullmatch(pattern, first[:2000].strip(BLANKS)):
            raise InputError(f"this is {what}", source, skipped + number)


def _refuse_undeclared(data: list[str], source: str) -> None:
    """Name the option for a format that we read, but that nothing in its files declares."""
    for name, pattern in _UNDECLARED.items():
        if data and re.fullmatch(pattern, data[0][:2000].strip(BLANKS)):
            raise InputError(f"this looks like {name}; pass --format {name}", source)
    if len(data) > 1 and all(re.search(r"[^\t] \|\w+ *$", line) for line in data):
        raise InputError("this looks like a field on each line; pass --format field-lines", source)
    shares = {separator: tagged_share(data, separator) for separator in _TAG_SEPARATORS}
    separator = max(shares, key=shares.__getitem__)
    if shares[separator] > 0.9 and sum(len(line.split()) for line in data) > 2:
        option = "" if separator == "/" else f" --tag-separator '{separator}'"
        cause = f"this looks like word{separator}TAG; pass --format inline{option}"
        if len(data) > 10 and all(len(line.split()) == 1 for line in data):
            cause = f"each line is one word{separator}TAG; put a tab before each tag instead"
        raise InputError(cause, source)


def sniff_roles(corpus: Corpus, layout: Layout, options: ReadOptions, *, labelled: bool) -> Layout:
    """Choose the column of words, and those of labels and POS tags where there are such."""
    own, source, width = dict(layout.names), corpus.source, len(corpus.table)

    def given(role: str) -> int | None:
        name = getattr(options, f"{role}_column")
        if name is None or name.lower() == "none":
            return None
        if name == "head" and name not in own:
            raise InputError(NO_HEADS, source)
        if role == "label" and "misc" in own and not re.fullmatch(r"-?[0-9]+", name):
            name = name if name.lower() in (*own, *CONLLX_NAMES) else "misc"  # then it is a key
        return position_of(name, role, own, width, source)

    for role in sorted({"head", "deprel"} - own.keys()):
        if (position := given(role)) is not None:
            own[role] = position
    if options.xpos_column:
        own = {name: at for name, at in (own | {"xpos": given("xpos")}).items() if at is not None}
    numbering = {at for name, at in own.items() if role_of(name) in NUMBERING}
    content = [at for at in range(width) if at not in numbering]
    content = [at for at in content if corpus.table[at].types != ["_"] or at == width - 1]
    if labelled and len(content) == 1 and width == 2 and not layout.header:
        own, content = {}, [0, 1]  # the numbers are the words
    if not content:
        raise InputError("there is no column of words", source)

    label = given("label") if options.label_column else _named_labels(corpus, own, layout, options)
    if label is None and labelled and not options.label_column:
        label = content[-1]
    first = next((at for at in content if at != label), content[0])
    word = given("word") if options.word_column else own.get("word", own.get("form", first))
    if word is None or (labelled and label in (word, None)):
        cause = "there is only one column, but both words and labels are needed (see --separator)"
        if layout.format in ("inline", "jsonl"):
            cause = "there are words but no labels; see --tag-separator or --label-column"
        elif len(content) > 1:
            cause = "words and labels must be two columns; see --word-column and --label-column"
        raise InputError(cause, source)

    pos = given("pos") if options.pos_column else own.get("pos", own.get("upos"))
    if pos is None and not options.pos_column:
        is_named = layout.header or layout.format == "conllu"
        pos = own.get("xpos") if is_named else _pos_after(corpus, word, content, label, labelled)
    roles = {"word": word, "label": label, "pos": None if pos == label else pos}
    names = {name: at for name, at in own.items() if name not in ("label", "pos")}
    return replace(layout, roles=names | {r: at for r, at in roles.items() if at is not None})


def _named_labels(
    corpus: Corpus, names: dict[str, int], layout: Layout, options: ReadOptions
) -> int | None:
    """Choose a column called `label` or the like, or else one named for the task, or else UPOS.

    The first gives way to the second if only that holds the task's kind of label: tags, or spans.
    """
    headings = [name for name in names if name != "label"]
    is_own_name = "label" in names and names["label"] not in map(names.get, headings)
    general = ["label"] * is_own_name
    general += [name for name in reversed(headings) if re.fullmatch(ANY_LABELS, name)]
    of_task = sorted(filter(options.prefers, headings), key=lambda name: (name != "upos", name))

    def suits(name: str) -> bool:
        return marks_spans(corpus.table[names[name]]) != options.prefers("pos")

    gives_way = general and of_task and suits(of_task[0]) and not suits(general[0])
    choices = [
        [] if gives_way else general,
        of_task,
        ["upos"] * (layout.format == "conllu"),
        [name for name in reversed(headings) if re.fullmatch(ENTITIES, name)],
        ["label", "upos", *["xpos"] * (layout.format == "conllu")],
    ]
    return next((names[name] for choice in choices for name in choice if name in names), None)


def _pos_after(
    corpus: Corpus, word: int, content: list[int], label: int | None, labelled: bool
) -> int | None:
    """Take the column after the word for POS tags, unless it holds span labels or lemmas."""
    at = next((at for at in content if at > word), None)
    if at is None or at == label:
        return None
    words, cells = (corpus.table[each].take(slice(_SAMPLE_TOKENS)) for each in (word, at))
    # Where words are much inflected, only half equal their lemmas, but most begin like them.
    words, cells = (each.renamed(lambda cell: cell[:2].lower()) for each in (words, cells))
    if (cells.codes_in(words.types) == words.codes).sum() > max(len(words.codes) / 2, 8):
        if labelled:  # since text to tag is read a file at a time, and a model knows its columns
            log.info("%s: column %d repeats the words, so see --pos-column", corpus.source, at)
        return None
    return None if marks_spans(corpus.table[at]) else at
