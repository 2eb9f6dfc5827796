"""Making what lies under results/ tell Snakemake the truth, which dates alone do not.

Corpora, features and runs are named by their content, so they can be missing but never stale. An
output with a fixed name, such as a table, depends on a small file that holds a hash of its content.
"""

import os
from contextlib import suppress

from mixtron.pipeline.jobs import Jobs
from mixtron.runs.run import Run
from mixtron.runs.stored import is_done
from mixtron.storage import atomic

# Snakemake deletes scores.json before it runs a job again, as it does when an input has been
# rebuilt or a rule has changed. This copy lets the job see that there is nothing to do.
_KEPT = ".scores.json"


def reconcile(jobs: Jobs, *, retrain: bool) -> None:
    """Mark whatever is incomplete or outdated as still to be done. Nothing is lost by it."""
    for name, run in jobs.plan.runs.items():
        scores, kept = run.folder / "scores.json", run.folder / _KEPT
        with suppress(OSError):
            if restore_if_done(run):
                jobs.unfinished.discard(name)
                if not (retrain or kept.exists()):
                    atomic.write(kept, scores.read_bytes())
            else:
                if name in jobs.pack_markers:
                    jobs.pack_markers[name].unlink(missing_ok=True)
                scores.replace(kept)
            if retrain:  # only now, or a dry run could lose a run's one copy of its scores
                kept.unlink(missing_ok=True)
    for queue in jobs.queues.values():
        queue.drop_claims()
    for path, digest in jobs.digests.items():
        if not (os.access(path, os.R_OK) and path.read_text(errors="replace") == digest):
            atomic.write(path, digest)


def restore_if_done(run: Run) -> bool:
    """Put back a run's scores if Snakemake has deleted them, and say whether the run is done."""
    scores, kept = run.folder / "scores.json", run.folder / _KEPT
    if kept.exists() and not scores.exists():
        kept.replace(scores)
    return is_done(run)
