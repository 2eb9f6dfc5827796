"""The installed package's version, and the places of the workflow and configs that it ships.

Those lie inside a wheel, or at the top of a checkout.
"""

from pathlib import Path

__version__ = "0.3.0"

PACKAGE = Path(__file__).parent
ROOT = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parents[1]
CONFIG = ROOT / "config"
WORKFLOW = ROOT / "workflow"
