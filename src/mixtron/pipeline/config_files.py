"""This module reads config files, and names the file and the line of a mistake."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mixtron import bundled
from mixtron.config import yamltext
from mixtron.config.extensions import load_plugin
from mixtron.config.validation import explain
from mixtron.corpus.paths import names_files
from mixtron.corpus.text import read_text
from mixtron.errors import ConfigError, InputError
from mixtron.experiments.config import Config
from mixtron.experiments.plan import Plan
from mixtron.experiments.values import listed
from mixtron.features.lexicons.settings import LEXICON_KINDS, TRAINING_TEXT
from mixtron.features.template_files import preset_names
from mixtron.pipeline.corpus_sheet import read_sheet
from mixtron.sources.registry import SPLITS
from mixtron.studies import config_model

log = logging.getLogger(__name__)


class ConfigFiles:
    """Later config files override earlier ones key by key, as in Snakemake."""

    def __init__(self, paths: Sequence[Path], overrides: Mapping[str, Any]) -> None:
        self._texts = {path: read_text(path) for path in paths}
        self._overrides = overrides
        self.rows: dict[str, str] = {}  # the file and line of each corpus that a sheet lists

    @classmethod
    def given(cls, paths: Sequence[Path], overrides: Mapping[str, Any]) -> "ConfigFiles":
        """Take the user's files or, with none, this folder's config or else the shipped one."""
        if paths:
            return cls(paths, overrides)
        own, shipped = Path("config/config.yaml"), bundled.CONFIG / "config.yaml"
        if own.exists() and not own.samefile(shipped):
            log.info("no --configfile was given, so this folder's %s is used", own)
        if studies := overrides.get("run"):  # which must not overwrite the default run's results
            overrides = {"name": "-".join(map(str, listed(studies)))[:60], **overrides}
        return cls([own if own.exists() else shipped], overrides)

    def plan(self) -> Plan:
        """Make the plan of the config."""
        try:
            return Plan(self.config())
        except ConfigError as error:
            raise self._at(error.keys, error.cause) from error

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
            if isinstance(sheet := values.get("corpus_sheet"), str):
                values = self._with_sheet(values, Path(sheet))
            model = config_model()
            return model.model_validate(values)
        except ValidationError as error:
            raise self._at(*explain(error, model)) from error

    def _with_sheet(self, values: dict[str, Any], sheet: Path) -> dict[str, Any]:
        """Add a sheet's corpora to a config's. Their paths are relative to the sheet alone."""
        if not sheet.is_file():
            raise self._at(["corpus_sheet"], f"corpus_sheet: there is no file {sheet}")
        corpora = values.get("corpora", {})
        if not isinstance(corpora, dict):
            return values  # which the model then refuses
        for name, (line, row) in read_sheet(sheet).items():
            if name in corpora:
                raise InputError(f"{name} is under `corpora` in the config too", sheet, line)
            corpora = corpora | {name: _anchored(row, sheet.parent, always="dataset" not in row)}
            self.rows[name] = f"{sheet}:{line}"
        return values | {"corpora": corpora}

    def _at(self, keys: Sequence[Any], cause: str) -> InputError:
        if len(keys) > 1 and keys[0] == "corpora" and keys[1] in self.rows:
            return InputError(cause.removeprefix("corpora."), self.rows[keys[1]])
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


def _anchored(
    values: Any, folder: Path, key: str = "", depth: int = 0, *, always: bool = False
) -> Any:
    """Make the paths of files that lie beside the config file usable from the working directory.

    A path that names nothing there is left for the working directory, unless it is `always` moved.
    """
    if depth > 8:
        raise InputError("the config is nested too deeply, or refers to itself")
    if isinstance(values, Mapping):
        are_tests = key == "tests"  # whose own keys are the user's names
        return {
            k: _anchored(v, folder, "test" if are_tests else k, depth + 1, always=always)
            for k, v in values.items()
        }
    if isinstance(values, list):
        return [_anchored(value, folder, key, depth + 1, always=always) for value in values]
    is_a_name = (key, values) == ("induce", TRAINING_TEXT) or values in preset_names()
    if (
        key in (*SPLITS, "features", "plugins", "corpus_sheet", *LEXICON_KINDS)
        and isinstance(values, str)
        and not is_a_name
    ):
        path = Path(values).expanduser()
        return str(_shown(folder / path) if always or names_files(folder / path) else path)
    return values
