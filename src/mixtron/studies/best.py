"""Beyond the papers: a few strong settings for each task, among which dev chooses."""

from collections.abc import Sequence

from mixtron.defaults import settings_for
from mixtron.errors import InputError
from mixtron.studies.config import Config
from mixtron.studies.configfiles import ConfigError
from mixtron.studies.runs import Arm, Study, Subject, group_name


def best(config: Config, subjects: Sequence[Subject]) -> Study:
    arms = []
    for subject in subjects:
        spec = subject.spec
        fixed = {"refit": not spec.dev} | ({"features": spec.features} if spec.features else {})
        for index, changes in enumerate(config.best.candidates.get(spec.task, ({},))):
            try:
                settings = settings_for(spec.task, fixed | changes)
            except InputError as error:
                raise ConfigError(["best", "candidates", spec.task, index], str(error)) from error
            runs = subject.runs(settings, config.seeds)
            weights = settings.weights if settings.online else "last"
            group = group_name(subject, settings.order)
            arms.append(Arm(subject.name, {"candidate": index}, runs, weights, group))
    return Study("best", "best", arms, ["best"], [])
