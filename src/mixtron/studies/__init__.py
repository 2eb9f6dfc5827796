"""The studies. Each is a YAML file here, with a module only for what data cannot say.

A plan reads those modules, so they import neither numba nor, at their top, pandas.
"""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, GetPydanticSchema, create_model

from mixtron.config.extensions import Registry
from mixtron.errors import InputError
from mixtron.experiments.config import Config
from mixtron.experiments.study_files import StudyFile

STUDIES: Registry[StudyFile] = Registry(
    "study", {path.stem: StudyFile(path) for path in sorted(Path(__file__).parent.glob("*.yaml"))}
)


def config_model() -> type[Config]:
    """Make the model of a whole config, with a key for each study that is registered by now."""
    for name in STUDIES.keys() & {*dir(Config), *Config.model_fields}:
        raise InputError(f"a study cannot be called {name!r}")
    keys: dict[str, Any] = {name: (_options_of(file), None) for name, file in STUDIES.items()}
    model = create_model("Config", __base__=Config, **keys)
    model.studies = STUDIES
    return model


def _options_of(file: StudyFile) -> Any:
    """Make the type of a study's key. Its file is read only if a config has that key."""
    checked = BeforeValidator(lambda given: file.options_model.model_validate(given))
    described = GetPydanticSchema(None, lambda *_: file.options_model.model_json_schema())
    return Annotated[Any, checked, described]
