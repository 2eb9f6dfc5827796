"""`mixtron reproduce` runs Snakemake with our workflow and sensible defaults."""

import os
import sys
from pathlib import Path

from mixtron import bundled
from mixtron.config import yamltext
from mixtron.corpus.text import read_text
from mixtron.errors import InputError
from mixtron.pipeline import snakemake_adapter

_TARGETS = ("compare_reference", "refresh_reference", "rebuild_reference")


def run(given: list[str]) -> int:
    """Run the shipped workflow with these arguments, and return the exit status."""
    arguments = ["--snakefile", str(bundled.WORKFLOW / "Snakefile"), *_resolved(given)]
    # The environment's own mpiexec and snakemake, even if it was never activated.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}"
    return 0 if snakemake_adapter.run(arguments, _check_syntax) else 1


def shipped(path: str) -> str:
    """Find a shipped config or profile from any folder. Any other argument stays as it is."""
    is_ours = path.removeprefix("./").startswith(("config/", "workflow/profiles/"))
    is_only_ours = is_ours and not Path(path).exists() and (bundled.ROOT / path).exists()
    return str(bundled.ROOT / path) if is_only_ours else path


def _resolved(given: list[str]) -> list[str]:
    """Find the shipped configs and profiles from any folder, and put targets first."""
    targets = [argument for argument in given if argument in _TARGETS]
    arguments = []
    for argument in given:
        option, equals, value = "", "", argument
        if argument.startswith("--"):
            option, equals, value = argument.rpartition("=")
        if argument not in targets:
            arguments.append(option + equals + shipped(value))
    follows_rule_option = {"--until", "-U", "--forcerun", "-R", "--omit-from", "-O"} & set(given)
    return given if follows_rule_option and targets else targets + arguments


def _check_syntax(path: Path) -> None:
    """Refuse a broken config by line, which Snakemake, reading it first, would not."""
    yamltext.parse_config(read_text(path), path)
    if Path(path).read_bytes()[:2] in (b"\xff\xfe", b"\xfe\xff", b"\x1f\x8b"):
        raise InputError("Snakemake reads only plain UTF-8; save the file as that", path)
