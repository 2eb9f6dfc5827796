"""Each file format is a module here, with a subclass of `parse.Parser`, and a line in FORMATS."""

# Where two formats claim a file, the later one has it.
FORMATS = {
    "columns": "columns:ColumnParser",
    "csv": "columns:ColumnParser",
    "tsv": "columns:ColumnParser",
    "conllu": "conllu:ConlluParser",
    "inline": "inline:InlineParser",
    "jsonl": "jsonl:JsonLinesParser",
    "brackets": "brackets:BracketParser",
    "fields": "fields:FieldParser",
    "field-lines": "fields:FieldLineParser",
}
