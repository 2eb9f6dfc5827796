"""Where the workflow and the shipped configs are: inside a wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parents[1]
CONFIG = ROOT / "config"
WORKFLOW = ROOT / "workflow"
