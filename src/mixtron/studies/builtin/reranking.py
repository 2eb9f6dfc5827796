"""Reranking a MaxEnt tagger's n-best lists of entities (Collins 2002, ACL)."""

from typing import Annotated

from pydantic import Field

from mixtron.studies.options import (
    Brief,
    Count,
    OnCorpora,
)
from mixtron.studies.study import Study
from mixtron.validation import Integer, Positive

_TAGGER = {"learner": "maxent", "epochs": 100, "order": 1, "scheme": "iob2"}


class Options(OnCorpora):
    usual_corpora = ("conll2002-es", "conll2002-nl")
    tasks = ("ner",)

    nbest: Annotated[Integer, Field(ge=2, le=200)] = 20
    """The length of each list."""
    min_sentences: Count = 5
    """Keep the features that the lists of so many sentences have."""
    scales: tuple[Positive, ...] = Field((0.5, 1.0, 2.0, 4.0), min_length=1)
    """Of the tagger's log-probability; dev chooses one."""
    epochs: Count = 10
    """The most; dev chooses."""

    def study(self, brief: Brief) -> Study:
        options = self.for_trials | {"seeds": list(brief.seeds)}
        return Study(brief.name, trials=brief.trials("reranking", options, [1], **_TAGGER))
