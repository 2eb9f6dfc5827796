"""The kinds of value that a study's part of the config is made of."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from mixtron.config.validation import Integer, Seed
from mixtron.runs.folders import file_stem


def listed(value: Any) -> Any:
    """Take a single value as a list of one."""
    return value if isinstance(value, list | tuple) else [value]


def _file_name(name: str) -> str:
    plain = all(character.isalnum() or character in "._-" for character in name)
    if not (plain and name[:1].isalnum() and len(name) <= 60):
        raise ValueError(f"{name!r} names files, so it may hold only letters, digits and . _ -")
    return name


def _corpus_name(name: str) -> str:
    if not (name.isprintable() and file_stem(name)[:1].isalnum() and len(name) <= 60):
        raise ValueError(f"{name!r:.70} should have 1 to 60 characters, and start as a word does")
    if {*"*?["} & {*name}:
        raise ValueError(f"{name!r} would be taken for a pattern; write it without * ? and [")
    return name


Text = Annotated[str, BeforeValidator(lambda v: str(v) if type(v) is int else v)]
Name = Annotated[Text, AfterValidator(_file_name)]
CorpusName = Annotated[Text, AfterValidator(_corpus_name)]
NameList = Annotated[tuple[Name, ...], BeforeValidator(listed)]
Paths = Annotated[tuple[str, ...], BeforeValidator(listed)]
Count = Annotated[Integer, Field(ge=1)]
Seeds = Annotated[tuple[Seed, ...], BeforeValidator(listed), Field(min_length=1)]
Folds = Annotated[Integer, Field(ge=3, le=100)]
Values = Annotated[list[Any], BeforeValidator(listed), Field(min_length=1)]
Patterns = Annotated[tuple[Text, ...], BeforeValidator(listed)]
