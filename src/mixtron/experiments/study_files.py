"""From a study's file to a `Study`. Its options are keys of a config, and fill in its `$names`."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from string import Template
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError, create_model

from mixtron.config import yamltext
from mixtron.config.validation import StrictModel, explain
from mixtron.corpus.text import read_text
from mixtron.errors import InputError, unknown
from mixtron.experiments.arms import GENERATED, Block, Call, text_of
from mixtron.experiments.claims import Claim, Reading
from mixtron.experiments.study import Study
from mixtron.experiments.sweep import Sweep
from mixtron.experiments.values import CorpusName, Count, Folds, Patterns, Seeds, listed
from mixtron.experiments.views import CurvesView, Difference, TableView
from mixtron.tasks import TASKS, TaskName

_Candidates = Annotated[tuple[dict[str, Any], ...], Field(min_length=1)]
_TYPES: dict[str, Any] = {
    "corpora": Patterns,
    "seeds": Seeds,
    "folds": Folds,
    "budgets": tuple[Count, Count, Count],
    "corpora by name": dict[str, Patterns],
    "settings by task": dict[TaskName, _Candidates],
    "settings by corpus": dict[CorpusName, _Candidates],
    "settings by name": dict[str, dict[str, Any]],
    "keys by corpus": dict[CorpusName, dict[str, Any]],
}
_COMMON = {
    "corpora": {
        "type": "corpora",
        "default": (),
        "description": "By default it is run on the config's own corpora, or else its usual ones.",
    },
    "seeds": {"type": "seeds", "description": "By default it takes the config's seeds."},
}


class Option(StrictModel):
    """A key that a study has in the config. Its type is that of its default, unless it is named."""

    description: str
    default: Any = None
    type: Literal["integer", "number", *_TYPES] | None = None  # type: ignore[valid-type]
    choices: tuple[Any, ...] = ()
    minimum: float | None = None  # by default, a number must be above 0
    maximum: float | None = None
    fewest: int = 1  # items of a list
    ascending: bool = False  # a list is sorted, and loses its repeats

    @property
    def annotation(self) -> Any:
        """The type that pydantic checks its value against."""
        if self.type in _TYPES:
            kind = _TYPES[self.type]
        elif isinstance(self.default, list):
            kind = Annotated[tuple[self._item, ...], Field(min_length=self.fewest)]  # type: ignore[name-defined]
            if self.ascending:
                kind = Annotated[kind, AfterValidator(lambda given: tuple(sorted(set(given))))]
        else:
            kind = self._item
        return kind | None if self.default is None else kind

    @property
    def _item(self) -> Any:
        example = next(iter(listed(self.default)), None)
        if self.choices:
            return Literal[self.choices]
        if isinstance(example, bool | str):
            return type(example)
        number = float if self.type == "number" or isinstance(example, float) else int
        least, most = (None if end is None else number(end) for end in (self.minimum, self.maximum))
        bounds = Field(gt=0 if least is None else None, ge=least, le=most, strict=True)
        return Annotated[number, bounds, Field(allow_inf_nan=False if number is float else None)]


_PARTS = (Option, Study, Block, Call, Claim, Reading, Difference, TableView, CurvesView)
_KEYS = sorted({key for part in _PARTS for key in part.model_fields})
_OF_SWEEPS = Sweep.model_fields.keys() - {"corpora", "seeds", "folds", "claims"}
_TAGS = ("blocks", "function", "table", "curves", "forest")  # of unions, in pydantic's paths


class StudyFile:
    """The YAML file of a study. It is read when it is first needed."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)

    @cached_property
    def text(self) -> str:
        """Its content."""
        return read_text(self.path)

    @cached_property
    def _values(self) -> dict[str, Any]:
        return yamltext.parse_config(self.text, self.path)

    @cached_property
    def options_model(self) -> type[StrictModel]:
        """The model of the study's keys in a config."""
        has_corpora = list(self._values.get("arms", ())) != [GENERATED]
        common = {key: own for key, own in _COMMON.items() if has_corpora or key != "corpora"}
        fields: dict[str, Any] = {}
        for name, values in (common | self._values.get("options", {})).items():
            option = self._validated(Option, values, "options", name)
            try:
                default = TypeAdapter(option.annotation).validate_python(option.default)
            except ValidationError as error:
                raise self.error_at(["options", name], explain(error, Option)[1]) from error
            fields[name] = option.annotation, Field(default, description=option.description)
        return create_model(self.path.stem, __base__=StrictModel, **fields)

    @property
    def about(self) -> str:
        """The comment that it opens with, and the corpora that it usually runs on."""
        opening = takewhile(lambda line: line.startswith("#"), self.text.splitlines())
        usual = ", ".join(self._values.get("usual_corpora", ()))
        return " ".join(line[1:].strip() for line in opening) + f" Usually on {usual}." * bool(
            usual
        )

    @property
    def options_by_corpus(self) -> list[str]:
        """The options whose own keys are corpora."""
        options = self._values.get("options", {})
        return [name for name, own in options.items() if "by corpus" in own.get("type", "")]

    def study(self, options: StrictModel, seeds: Sequence[int], workers: int) -> Study:
        """Fill in its options, which also know the config's `seeds` and its `workers`."""
        known = options.model_dump(mode="json")
        seeds = known["seeds"] or list(seeds)
        known |= {"seeds": seeds, "first_seed": seeds[0], "workers": workers}
        values = self._filled(self._values | {"options": {}}, known, ())
        own = {"options": known, "seeds": seeds}
        own |= {"corpora": known["corpora"]} if known.get("corpora") else {}
        study: Study = self._validated(Study, values | own)
        kinds = [*TASKS, "tagging", "any", GENERATED]
        for kind in {*study.arms, *study.tasks}.difference(kinds):
            raise self.error_at(["arms" if study.arms else "tasks"], unknown("task", kind, kinds))
        given = study.model_fields_set
        for key in given & {"arms", "differences", "tidy", "published"} if not study.views else ():
            raise self.error_at([key], f"a study with `{key}` must name its `views`")
        for key in given & _OF_SWEEPS if study.arms else ():
            raise self.error_at([key], f"`{key}` is for a sweep, and has no effect beside `arms`")
        return study

    def error_at(self, keys: Sequence[Any], cause: str) -> InputError:
        """Make the error for a mistake at a path of the file's keys."""
        return InputError(cause, self.path, yamltext.line_of(self.text, keys)[1])

    def _validated(self, model: type[StrictModel], values: Any, *keys: str) -> Any:
        try:
            return model.model_validate(values)
        except ValidationError as error:
            if extra := [own["loc"] for own in error.errors() if own["type"] == "extra_forbidden"]:
                where, cause = extra[0], unknown("key", extra[0][-1], _KEYS)
            else:
                where, cause = explain(error, model)
            raise self.error_at(
                [*keys, *(key for key in where if key not in _TAGS)], cause
            ) from error

    def _filled(self, value: Any, options: Mapping[str, Any], keys: tuple[Any, ...]) -> Any:
        """Replace `$name` by an option's value, and `{$name: {a: X, b: Y}}` by X or by Y.

        In a list, a value that is itself a list is spliced in.
        """
        if isinstance(value, list):
            filled = [self._filled(own, options, (*keys, at)) for at, own in enumerate(value)]
            spliced = (
                new if isinstance(new, list) and not isinstance(old, list) else [new]
                for old, new in zip(value, filled, strict=True)
            )
            return [item for items in spliced for item in items]
        if isinstance(value, dict):
            filled_in = {
                key: self._filled(own, options, (*keys, key)) for key, own in value.items()
            }
            if switch := next((key for key in value if key.startswith("$")), None):
                if (case := text_of(self._filled(switch, options, keys))) not in filled_in[switch]:
                    raise self.error_at([*keys, switch], f"{switch} has no entry for {case}")
                return filled_in[switch][case]
            return filled_in
        if not isinstance(value, str):
            return value
        for name in Template(value).get_identifiers():
            if name not in options:
                raise self.error_at(keys, unknown("option", name, options))
            if value == f"${name}":
                return options[name]
        return Template(value).safe_substitute({k: text_of(own) for k, own in options.items()})
