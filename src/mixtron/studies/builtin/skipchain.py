"""A skip chain, decoded by a MILP, beside the plain chain."""

from mixtron.studies.options import Brief, Count, OnCorpora, Seeds
from mixtron.studies.study import Study
from mixtron.validation import Positive


class Options(OnCorpora):
    usual_corpora = ("conll2002-es", "conll2002-nl")
    tasks = ("ner",)

    window: Count = 20
    """The most sentences that are decoded together."""
    seconds: Positive = 10.0
    """The solver's limit for one window."""
    seeds: Seeds = (1,)
    """Each takes minutes on each corpus."""
    epochs: Count = 10
    """The most; dev chooses."""

    def study(self, brief: Brief) -> Study:
        trials = brief.trials("skipchain", self.for_trials, self.seeds, order=1, scheme="iob2")
        return Study(brief.name, trials=trials)
