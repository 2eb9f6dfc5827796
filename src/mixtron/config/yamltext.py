"""YAML is parsed as people mean it: `no` is a word, `1e-4` a number, and no key may repeat."""

import re
from collections.abc import Sequence
from typing import Any

from ruamel.yaml import YAML, MappingNode, Node, ScalarNode, SequenceNode, YAMLError
from ruamel.yaml.resolver import VersionedResolver

from mixtron.config.limits import MAX_CONFIG_CHARACTERS, MAX_CONFIG_DEPTH
from mixtron.errors import InputError

_TAG = "tag:yaml.org,2002:"
_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9_]{0,30})",
    "float": r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)",
    "merge": r"<<",
}
# What is hard to see in an editor, or makes the parser complain of another line.
_SLIPS = {
    r"^ *\t[ \t]*[^\s#]": "a tab indents this line; use spaces",
    "^[^#\n]*:\xa0|^[ -]*\xa0": "this line has a no-break space; type an ordinary one",
    r"^[^#\n]*[\[,:] *\*[-_.]": "put a pattern that starts with * in quotes",
    r"^```": "this is a Markdown code fence; remove it, and the one at the end",
    r"^ *[\w-]+(:[^\s:]| *=)[^:\n]*$": "write `key: value`, with a colon and a space",
}


class _Resolver(VersionedResolver):
    """YAML 1.2's types without dates, octal and hex, since `2024-01-01` and `007` are names."""

    versioned_resolver = {  # noqa: RUF012 - by first character, where None stands for any
        None: [(_TAG + kind, re.compile(f"(?:{text})$")) for kind, text in _SCALARS.items()]
    }


def parse(text: str, source: object) -> Any:
    """Turn YAML into plain dicts, lists and values, or refuse it by line."""
    yaml = _yaml()
    try:
        if (root := yaml.compose(text)) is None:
            return None
        _checked_size(root, {}, source)
        return yaml.constructor.construct_document(root)
    except InputError:
        raise
    except (YAMLError, RecursionError, ValueError, LookupError, TypeError, AssertionError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        cause = "not valid YAML: " + str(problem).partition("\n")[0]
        for slip, advice in _SLIPS.items():
            if found := re.search(slip, text, re.MULTILINE):
                line = text.count("\n", 0, found.start()) + 1
                raise InputError(f"not valid YAML: {advice}", source, line) from error
        raise InputError(cause, source, mark and mark.line + 1) from error


def parse_config(text: str, source: object) -> dict[str, Any]:
    """Parse YAML that must be a mapping."""
    if not isinstance(parsed := parse(text, source), dict):
        raise InputError("a config file must hold `key: value` lines", source)
    return parsed


def line_of(text: str, path: Sequence[Any]) -> tuple[int, int]:
    """Count how many keys of the path the text has, and give the line of the last of them."""
    node, depth, line = _yaml().compose(text), 0, 0
    for step in path:
        if isinstance(node, MappingNode):
            found = [(key, value) for key, value in node.value if key.value == step]
        elif isinstance(node, SequenceNode) and isinstance(step, int):
            found = [(value, value) for value in node.value[step : step + 1]]
        else:
            found = []
        if not found:
            break
        (key, node), depth = found[0], depth + 1
        line = key.start_mark.line + 1
    return depth, line


def _yaml() -> YAML:
    yaml = YAML(typ="safe", pure=True)
    yaml.Resolver, yaml.max_depth = _Resolver, MAX_CONFIG_DEPTH
    return yaml


def _checked_size(node: Node, sizes: dict[int, int], source: object) -> int:
    """Count a node's characters with its aliases written out, and make its keys distinct texts."""
    if isinstance(node, ScalarNode):
        return 1 + len(node.value)
    if id(node) not in sizes:
        sizes[id(node)] = MAX_CONFIG_CHARACTERS + 1  # which is what an alias inside it will find
        children, seen = node.value, set()
        if isinstance(node, MappingNode):
            children = [child for pair in node.value for child in pair]
            for key in children[::2]:
                if isinstance(key, ScalarNode) and key.value != "<<":
                    if key.value in seen:  # ruamel.yaml does not look where there is a `<<`
                        cause = f"not valid YAML: the key {key.value!r} is given twice"
                        raise InputError(cause, source, key.start_mark.line + 1)
                    seen.add(key.value)
                    key.tag = _TAG + "str"
        sizes[id(node)] = 1 + sum(_checked_size(child, sizes, source) for child in children)
    if sizes[id(node)] > MAX_CONFIG_CHARACTERS:
        cause = f"this refers to itself, or expands to over {MAX_CONFIG_CHARACTERS:,} characters"
        raise InputError(cause, source, node.start_mark.line + 1)
    return sizes[id(node)]
