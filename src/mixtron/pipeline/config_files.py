"""This module reads config files, and names the file and the line of a mistake."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mixtron.config import yamltext
from mixtron.config.extensions import load_plugin
from mixtron.config.validation import explain
from mixtron.corpus.paths import names_files
from mixtron.corpus.text import read_text
from mixtron.errors import ConfigError, InputError
from mixtron.experiments.config import Config
from mixtron.features.lexicons.settings import LEXICON_KINDS, TRAINING_TEXT
from mixtron.features.template_files import preset_names
from mixtron.sources.registry import SPLITS
from mixtron.studies import config_model


class ConfigFiles:
    """Later config files override earlier ones key by key, as in Snakemake."""

    def __init__(self, paths: Sequence[Path], overrides: Mapping[str, Any]) -> None:
        self._texts = {path: read_text(path) for path in paths}
        self._overrides = overrides

    def config(self) -> Config:
        """Merge the files, load the plugins that they name, and validate the whole."""
        values: dict[str, Any] = {}
        for path, text in self._texts.items():
            parsed = yamltext.parse_config(text, _shown(path))
            stem = "".join(c if c.isalnum() else "-" for c in path.stem).strip("-")[:60]
            values = _merged({"name": stem or "own"} | values, _anchored(parsed, path.parent))
        values, model = _merged(values, _anchored(self._overrides, Path())), Config
        try:
            for name in Config.model_validate({"plugins": values.get("plugins", ())}).plugins:
                load_plugin(name)
            model = config_model()
            return model.model_validate(values)
        except ValidationError as error:
            raise self._at(*explain(error, model)) from error

    def located(self, error: ConfigError) -> InputError:
        """Add the file and the line to a mistake at a path of keys."""
        return self._at(error.keys, error.cause)

    def _at(self, keys: Sequence[Any], cause: str) -> InputError:
        if not self._texts or (keys and keys[0] in self._overrides):
            return InputError(cause, "--config")
        found = [(*yamltext.line_of(text, keys), path) for path, text in self._texts.items()]
        _, line, path = max(reversed(found), key=lambda place: place[0])
        return InputError(cause, _shown(path), line)


def _shown(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        both = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        if value is not None:  # an empty key, as in `corpora:` with all below it commented out
            merged[key] = _merged(merged[key], value) if both else value
    return merged


def _anchored(values: Any, folder: Path, key: str = "", depth: int = 0) -> Any:
    """Make the paths of files that lie beside the config file usable from the working directory."""
    if depth > 8:
        raise InputError("the config is nested too deeply, or refers to itself")
    if isinstance(values, Mapping):
        are_tests = key == "tests"  # whose own keys are the user's names
        return {
            k: _anchored(v, folder, "test" if are_tests else k, depth + 1)
            for k, v in values.items()
        }
    if isinstance(values, list):
        return [_anchored(value, folder, key, depth + 1) for value in values]
    is_a_name = (key, values) == ("induce", TRAINING_TEXT) or values in preset_names()
    if (
        key in (*SPLITS, "features", "plugins", *LEXICON_KINDS)
        and isinstance(values, str)
        and not is_a_name
    ):
        path = Path(values).expanduser()
        return str(_shown(folder / path) if names_files(folder / path) else path)
    return values
