"""The rows of the studies `voting` and `kernels`, as their views need them."""

from collections.abc import Iterator

from mixtron.experiments.results import Frame, Options, records
from mixtron.runs.stored import Row


def by_epoch(results: Frame, options: Options) -> Iterator[Row]:
    """Yield a row for each epoch's test error."""
    for row in records(results):
        for epoch, error in enumerate(row["errors"], 1):
            yield row | {"epoch": epoch, "test": error, "first_epoch": row["errors"][0]}


def with_kernel_names(results: Frame, options: Options) -> Iterator[Row]:
    """Yield the rows with each kernel's parameter in its name."""
    names = {"polynomial": "polynomial, degree {degree:g}", "Gaussian": "Gaussian, width {width:g}"}
    for row in records(results.assign(has_degree=results["degree"].notna())):
        yield row | {"kernel": names.get(row["kernel"], "{kernel}").format_map(row)}
