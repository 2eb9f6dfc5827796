"""This package holds corpora in memory, reads them from files, and knows their tag schemes.

`files` calls the reader's stages in order: open (`paths`, `text`), `sniff`, which gives a `Layout`,
`parse` (with a parser from `formats`), `relabel` and `check`. Only `sniff` chooses a layout.
"""
