"""The tasks by name. They are imported at their first use, so that `--help` needs no numpy."""

from typing import TYPE_CHECKING, Annotated

from mixtron.config.extensions import Registry
from mixtron.config.validation import name_in
from mixtron.errors import InputError, unknown

if TYPE_CHECKING:
    from mixtron.tasks.task import Task

TASKS: "Registry[Task]" = Registry(
    "task",
    {
        "pos": "mixtron.tasks.tagging:POS",
        "chunk": "mixtron.tasks.spans:CHUNK",
        "ner": "mixtron.tasks.spans:NER",
        "parse": "mixtron.tasks.parsing:PARSE",
    },
)
TaskName = Annotated[str, name_in(TASKS)]


def task_named(name: str) -> "Task":
    """Look up a task that a user has named."""
    if name not in TASKS:
        raise InputError(unknown("task", name, TASKS))
    return TASKS[name]
