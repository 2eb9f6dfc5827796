"""The skip chain beside the plain one, and beside one that shares its windows but has no links."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from mixtron.methods.skip_chain.structure import SkipTagging, windows_of
from mixtron.methods.tagging_data import HELD_OUT, TaggingData
from mixtron.parallel.systems import online_trainer
from mixtron.runs.run import Run
from mixtron.runs.stored import Row
from mixtron.structures.tagging import Tagging
from mixtron.structures.weights import Weights, nonzero, weights_from
from mixtron.training.loop import Loop

_CHAIN_EPOCHS = 10


def train_chains(run: Run, window: int, seconds: float, epochs: int) -> Iterator[Row]:
    """Train the plain chain, and go on from it with links and without. Yield each one's counts."""
    data = TaggingData(run)
    chains = {split: data.tagging(split) for split in data.splits}

    def trained(
        problems: Mapping[str, Tagging | SkipTagging], epochs: int, start: Weights | None
    ) -> tuple[Weights, Row]:
        def counts(weights: Weights, split: str = "dev") -> np.ndarray:
            return data.counts(split, problems[split].predict(weights))

        settings = run.settings.model_copy(update={"epochs": epochs})
        trainer = online_trainer(problems["train"], settings, start=start)
        weights = Loop(trainer, settings, counts).run()[0].best["averaged"].weights
        return weights, {split: counts(weights, split).tolist() for split in HELD_OUT}

    chain, row = trained(chains, _CHAIN_EPOCHS, None)
    yield {"method": "chain"} | row
    windows = {split: windows_of(corpus, window) for split, corpus in data.splits.items()}
    unlinked = {
        s: [replace(each, links=each.links[:0]) for each in own] for s, own in windows.items()
    }
    for method, own in (("chain, updated by window", unlinked), ("skip chain", windows)):
        problems = {split: SkipTagging(chains[split], own[split], seconds) for split in chains}
        _, row = trained(problems, epochs, weights_from(nonzero(chain), problems["train"].shape))
        if own is windows:
            expiries = [expired for each in problems.values() for expired in each.expiries]
            links = sum(len(each.links) for each in windows["test"])
            row |= {"test_links": links, "decodings": len(expiries), "expired": sum(expiries)}
        yield {"method": method} | row
