"""The kinds of value that a study's part of the config is made of."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from mixtron.config.validation import Integer, Seed


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _file_name(name: str) -> str:
    plain = all(character.isalnum() or character in "._-" for character in name)
    if not (plain and name[:1].isalnum() and len(name) <= 60):
        raise ValueError(f"{name!r} names files, so it may hold only letters, digits and . _ -")
    return name


Name = Annotated[
    str, BeforeValidator(lambda v: str(v) if type(v) is int else v), AfterValidator(_file_name)
]
NameList = Annotated[tuple[Name, ...], BeforeValidator(_listed)]
Paths = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Count = Annotated[Integer, Field(ge=1)]
Seeds = Annotated[tuple[Seed, ...], BeforeValidator(_listed), Field(min_length=1)]
Folds = Annotated[Integer, Field(ge=3, le=100)]
ShardCounts = tuple[Annotated[Integer, Field(ge=2)], ...]
Values = Annotated[list[Any], BeforeValidator(_listed), Field(min_length=1)]
