"""Where the workflow and the shipped configs are: inside a wheel, or at the top of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
ROOT = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parents[1]
CONFIG = ROOT / "config"
WORKFLOW = ROOT / "workflow"
