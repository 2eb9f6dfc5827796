"""Stand-ins for Slurm's commands, which print what their manuals say. No daemon is needed.

Jobs end in the given states, one after another; an ending that is `sbatch: ...` is a refusal. Only
when those are used up is a job really run, on a "node" whose HOME cannot be used.
"""

import os
import shlex
import shutil

_SCRIPTS = {
    "sbatch": """
        id=$(($(wc -l < "$slurm/submitted") + 1))
        echo "$*" >> "$slurm/submitted"
        state=$(sed -n "${id}p" "$slurm/endings")
        case "$state" in sbatch:*) echo "$state" >&2; exit 1;; esac
        if [ -z "$state" ]; then
            for last; do :; done
            state=FAILED
            HOME=/dev/null sh -c "${last#--wrap=}" >> "$slurm/output" 2>&1 && state=COMPLETED
        fi
        echo "$id|$state" >> "$slurm/states"
        echo "$id"
    """,
    "sacct": 'case "$*" in *,State*) cat "$slurm/states";; esac',
    "squeue": """case "$*" in *--states=all*) sed 's/ by .*//' "$slurm/states";; esac""",
    "srun": """
        echo "$SLURM_CONF" >> "$slurm/confs"
        while [ "${1#-}" != "$1" ]; do shift; done; exec "$@"
    """,
    "scontrol": 'echo "MinJobAge = 300 sec"',
    "sinfo": "echo 'test*'",
    "scancel": 'echo "$*" >> "$slurm/cancelled"',
}


def install(folder, endings, **scripts):
    """Write the commands to the folder, and return an environment that finds no others.

    A script that is given runs before the command's own. With None there is no such command.
    """
    folder.mkdir()
    for name, script in _SCRIPTS.items():
        if (first := scripts.get(name, "")) is not None:
            lines = ["#!/bin/sh", f"slurm={shlex.quote(str(folder))}", first, script, ""]
            (folder / name).write_text("\n".join(lines))
            (folder / name).chmod(0o755)
    (folder / "endings").write_text("".join(f"{ending}\n" for ending in endings))
    for name in ("submitted", "states", "cancelled", "output"):
        (folder / name).touch()
    # A real Slurm's commands stay out of reach.
    for tool in ("bash", "cat", "env", "sed", "sh", "sleep", "touch", "wc", "which"):
        (folder / tool).symlink_to(shutil.which(tool))
    return os.environ | {"PATH": str(folder)}
