"""The registry's corpora, got as the pipeline gets them."""

from mixtron.corpus.table import Corpus
from mixtron.sources.fetch import fetch
from mixtron.sources.prepare import files_of, prepare
from mixtron.sources.registry import registry
from mixtron.studies.runs import DOWNLOADS


def splits_of(name: str) -> dict[str, Corpus]:
    spec = registry().corpora[name]
    fetch({str(spec.source): registry().sources[str(spec.source)]}, DOWNLOADS)
    return prepare(spec, files_of(spec, DOWNLOADS))[0]
