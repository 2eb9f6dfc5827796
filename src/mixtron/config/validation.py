"""Settings and configs are validated with these types, and their errors are worded here."""

import ast
import inspect
import textwrap
from itertools import pairwise
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    ValidationError,
)
from pydantic_core.core_schema import no_info_after_validator_function

from mixtron.config.extensions import Registry
from mixtron.errors import unknown

Integer = Annotated[int, Field(strict=True)]
Seed = Annotated[Integer, Field(ge=0, lt=2**63)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False, strict=True)]
Names = Annotated[tuple[str, ...], BeforeValidator(lambda v: (v,) if isinstance(v, str) else v)]


def name_in(registry: Registry[Any]) -> GetPydanticSchema:
    """Make the annotation of a string that must be one of a registry's names."""
    return GetPydanticSchema(
        lambda kind, schema_of: no_info_after_validator_function(registry.checked, schema_of(kind)),
        lambda *_: {"enum": list(registry), "type": "string"},
    )


class StrictModel(BaseModel):
    """A frozen record that refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> dict[str, Any]:
        """Describe the fields. pydantic's own option for this would parse at every start."""
        described = handler(schema)
        fields = handler.resolve_ref_schema(described)["properties"]
        for owner in cls.__mro__[: cls.__mro__.index(StrictModel)]:
            for name, text in _field_docstrings(owner).items():
                fields.get(name, {}).setdefault("description", text)
        return dict(described)


def _field_docstrings(model: type) -> dict[str, str]:
    try:
        statements = ast.parse(textwrap.dedent(inspect.getsource(model))).body[0].body  # type: ignore[attr-defined]
    except (OSError, TypeError, SyntaxError):  # it was made at run time
        return {}
    found = {}
    for pair in pairwise(statements):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = inspect.cleandoc(text)
    return found


def explain(error: ValidationError, model: type[BaseModel]) -> tuple[tuple[Any, ...], str]:
    """Return the path to the first offending key, and one line on what is wrong with it."""
    first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    path = first["loc"]
    if first["type"] == "extra_forbidden":
        known = _keys_at(model.model_json_schema(), path[:-1])
        where, cause = path[:-1], unknown("key", path[-1], known)
    elif first["type"] in ("value_error", "missing"):
        where, cause = path, first["msg"].removeprefix("Value error, ")
    else:
        expected = first["msg"].replace("Input should", "should").replace("tuple", "list")
        where, cause = path, f"{expected}, not {first['input']!r:.60}"
    return path, f"{'.'.join(map(str, where))}: {cause}" if where else cause


def _keys_at(schema: dict[str, Any], path: tuple[Any, ...]) -> list[str]:
    record = schema
    for key in path:
        record = record.get("properties", {}).get(key) or record["additionalProperties"]
        if "$ref" in record:
            record = schema["$defs"][record["$ref"].rpartition("/")[2]]
    return sorted(record["properties"])
