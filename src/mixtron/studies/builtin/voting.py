"""Last, random, voted and averaged weights, on tokens (Freund and Schapire 1999)."""

from mixtron.studies.options import TAGGING_TASKS, Brief, Count, OnCorpora
from mixtron.studies.study import Study


class Options(OnCorpora):
    usual_corpora = ("wsj-pos", "conll2002-es")
    tasks = TAGGING_TASKS

    epochs: Count = 10
    """Of the perceptrons."""

    def study(self, brief: Brief) -> Study:
        trials = brief.trials("voting", self.for_trials, brief.seeds, order=0, legal=False)
        return Study(brief.name, trials=trials, figures=["voting"])
