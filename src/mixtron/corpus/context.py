"""Each batch of a stream gets the sentences around it, for features that look beyond one."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np

from mixtron.corpus.table import Corpus, concatenate


class _Sentences(Protocol):
    @property
    def corpus(self) -> Corpus: ...

    @property
    def open_document(self) -> int:
        """Give the document that the stream is in after this batch. Earlier ones have ended."""


Batch = TypeVar("Batch", bound=_Sentences)


@dataclass(frozen=True)
class BatchInContext(Generic[Batch]):
    """This holds a batch, and a corpus that has its sentences among their neighbours."""

    batch: Batch
    corpus: Corpus  # the batch's sentences, and at least `reach` tokens on each side that has them
    sentences: slice  # where the batch's own are

    @property
    def tokens(self) -> slice:
        """Give the place of the batch's own tokens."""
        return slice(*self.corpus.offsets[[self.sentences.start, self.sentences.stop]])


def with_context(
    batches: Iterable[Batch], reach: int, *, each_sentence: bool = False
) -> Iterator[BatchInContext[Batch]]:
    """Yield each batch once `reach` tokens have followed it, or its document has ended.

    So the labels never depend on how the stream was cut into batches, or on when they came. With
    `each_sentence`, every sentence is a document, and nothing waits.
    """
    waiting: deque[Batch] = deque()
    before: list[Corpus] = []

    def release() -> BatchInContext[Batch]:
        batch = waiting.popleft()
        if each_sentence or not (reach and len(batch.corpus)):
            own = batch.corpus.as_separate_documents() if each_sentence else batch.corpus
            return BatchInContext(batch, own, slice(0, len(own)))
        past = concatenate([*before, batch.corpus], separate_documents=False)
        ahead = (b.corpus.select(np.flatnonzero(b.corpus.offsets[:-1] < reach)) for b in waiting)
        before[:] = [past.select(np.flatnonzero(past.offsets[1:] > past.tokens - reach))]
        whole = concatenate([past, *ahead], separate_documents=False)
        return BatchInContext(batch, whole, slice(len(past) - len(batch.corpus), len(past)))

    def is_ready() -> bool:
        first = waiting[0].corpus
        has_ended = first.documents.max(initial=-1) < waiting[-1].open_document
        return has_ended or sum(b.corpus.tokens for b in waiting) - first.tokens >= reach

    for batch in batches:
        waiting.append(batch)
        while waiting and (each_sentence or is_ready()):
            yield release()
    yield from (release() for _ in range(len(waiting)))
