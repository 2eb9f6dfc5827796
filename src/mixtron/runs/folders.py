"""What all configs share under results/. Each has a folder of its own beside these."""

import re
from pathlib import Path

RESULTS = Path("results")
DOWNLOADS = RESULTS / "downloads"
CORPORA = RESULTS / "corpora"
FEATURES = RESULTS / "features"
LEXICONS = RESULTS / "lexicons"
RUNS = RESULTS / "runs"
TRIALS = RESULTS / "trials"  # of version 1
PACKS = RESULTS / "packs"
LOGS = RESULTS / "logs"
REFERENCE = RESULTS / "reference"
PANEL = REFERENCE / "full"  # the results that a run on few corpora is set beside
# A config may not have one of these as its name. It may be called lexicons: no file would clash.
SHARED = (DOWNLOADS, CORPORA, FEATURES, RUNS, TRIALS, PACKS, LOGS, REFERENCE)


def file_stem(name: str) -> str:
    """Write a corpus's name as it stands in the names of files."""
    return re.sub(r"[^\w.-]+", "-", name)
