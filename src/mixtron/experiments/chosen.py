"""The model that dev likes best on a corpus.

Unless a config keeps every model, only a shortlist of those that score highest on dev is kept. If
the chosen one is not on it, its run is trained again up to the chosen epoch, which gives the same
weights to the bit. It gets any tagger and segmenter that it needs to label raw text.
"""

import logging
from dataclasses import replace
from pathlib import Path

from mixtron.errors import InputError
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import chosen_on_dev, records, results_frame
from mixtron.experiments.shortlist import Shortlist
from mixtron.runs.inputs import load_splits, precomputed, segmenter_of
from mixtron.runs.stored import trained_settings
from mixtron.training.fit import fit
from mixtron.training.request import with_trained_taggers

log = logging.getLogger(__name__)


def save_chosen_model(plan: Plan, corpus: str, path: Path) -> None:
    """Save the best seed of the settings that have the best mean on dev."""
    arms = [arm for design in plan.designs.values() for arm in design.arms if arm.corpus == corpus]
    arms = [arm for arm in arms if not (arm.folds or arm.runs[0].method)]
    best = chosen_on_dev(results_frame(arms, plan.corpora))
    row = records(best.nlargest(1, "dev_score"))[0]
    run, kind, epoch = arms[row["arm"]].runs[row["replicate"]], row["weights"], row["chosen_epoch"]
    log.info("dev chose %s, %s weights, epoch %d", run.name, kind, epoch)
    splits, shortlist = load_splits(run.corpus), Shortlist(plan.folder, run.corpus)
    changes = {"epochs": epoch, "score_every": epoch, "weights": kind}
    settings = trained_settings(run).model_copy(update=changes)
    if model := shortlist.model(run, kind):
        model.card = replace(model.card, settings=settings)
    else:
        log.info("it is not on the shortlist, so it is trained again")
        model = fit(run.task, settings, splits["train"], splits["dev"], precomputed(run)).model
    try:
        model = with_trained_taggers(model, splits["train"], small=True)
    except InputError as error:  # such as thousands of tags; the model is still of use
        log.warning("the model is saved without a POS tagger: %s", error)
    model.carrying(segmenter_of(run.corpus)).save(path)
    shortlist.keep_only(run, kind)
