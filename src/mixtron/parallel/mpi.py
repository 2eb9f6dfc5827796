"""Talking between MPI ranks.

A round's mix is an all-reduce in its two halves. The deltas are sparse, so the reduce-scatter is
an Alltoallv followed by each rank's own sums; the all-gather is an Allgatherv of what changed.
"""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from mixtron.config.limits import available_cores
from mixtron.console import BAD_INPUT, describe
from mixtron.errors import InputError
from mixtron.parallel.communicator import Answer, Communicator
from mixtron.parallel.deltas import concatenated

log = logging.getLogger(__name__)

T = TypeVar("T")


class MpiCommunicator(Communicator):
    """The ranks of MPI's world, each with its own threads."""

    def __init__(self, threads: int, ranks: int) -> None:
        try:
            from mpi4py import MPI
            from mpi4py.util import pkl5
        except (ImportError, RuntimeError, OSError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"MPI needs the extra mixtron[mpi], and an MPI library that it can load ({cause})"
            ) from error
        super().__init__(threads)
        # Under MPI 3, as in Open MPI, the plain communicator sends no object of over 2 GiB.
        self.world, self._byte = pkl5.Intracomm(MPI.COMM_WORLD), MPI.BYTE
        self.threads = min(self.world.allgather(threads))  # each rank has as many ranges of weights
        self._answers: dict[str, Answer] = {}
        self._collecting = threading.Lock()
        self.rank, self.size = self.world.rank, self.world.size
        if self.size != ranks:
            raise InputError(
                f"expected {ranks} MPI ranks, but the world has {self.size};"
                f" start this with `mpiexec -n {ranks}`, from the MPI that mpi4py uses"
            )
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else threads
        if self.is_root and cores < min(threads, os.cpu_count() or 1):
            log.warning(
                "a rank's %d threads are bound to %d CPUs; give Open MPI's mpiexec `--bind-to"
                " none`, or srun `--cpus-per-task %d`",
                *(threads, cores, threads),
            )

    def add_up(self, numbers: np.ndarray) -> np.ndarray:
        total = np.empty_like(numbers)
        self.world.Allreduce(numbers, total)  # not timed: it is where ranks wait for the slowest
        self.bytes_received += total.nbytes
        return total

    def scatter(self, by_rank: list[list[np.ndarray]], dtype: np.dtype) -> list[np.ndarray]:
        sent = concatenated([records for own in by_rank for records in own], dtype)
        counts = [sum(map(len, own)) for own in by_rank]
        with self._exchanging(dtype) as record:
            coming = self.world.alltoall(counts)
            received = np.empty(sum(coming), dtype)
            self.world.Alltoallv((_bytes(sent), counts, record), (_bytes(received), coming, record))
        self.bytes_received += received.nbytes - coming[self.rank] * dtype.itemsize
        return [received]

    def all_gather(self, records: list[np.ndarray], dtype: np.dtype) -> list[np.ndarray]:
        sent = concatenated(records, dtype)
        with self._exchanging(dtype) as record:
            coming = self.world.allgather(len(sent))
            received = np.empty(sum(coming), dtype)
            self.world.Allgatherv((_bytes(sent), record), (_bytes(received), coming, record))
        self.bytes_received += received.nbytes - sent.nbytes
        return [received]

    @contextmanager
    def _exchanging(self, dtype: np.dtype) -> Iterator[Any]:
        """Time an exchange, and yield MPI's type for a record, so that counts stay under 2^31."""
        started, record = time.perf_counter(), self._byte.Create_contiguous(dtype.itemsize).Commit()
        yield record
        record.Free()
        self.seconds += time.perf_counter() - started

    def broadcast(self, compute: Callable[[], T]) -> T:
        if self.is_root:
            self.world.bcast((None, value := compute()))
            return value
        while True:
            asked, value = self.world.bcast(None)
            if asked is None:
                return value
            self.world.gather(self._answers[asked](value))

    def collector(self, answer: Answer) -> Answer:
        self._answers[answer.__qualname__] = answer

        def collect(question: str) -> list[Any]:
            with self._collecting:
                self.world.bcast((answer.__qualname__, question))
                return [part for own in self.world.gather(answer(question)) for part in own]

        return collect


def _bytes(records: np.ndarray) -> np.ndarray:
    return records.view(np.uint8)


@contextmanager
def open_communicator(threads: int | None, ranks: int | None) -> Iterator[Communicator]:
    """Yield threads alone, or MPI ranks of which any that fails ends all the others at once."""
    if ranks is None:
        yield Communicator(available_cores(threads))
        return
    # Ranks may share a machine, and only Slurm says that the cores it allows are one rank's.
    sharing = 1 if "SLURM_CPUS_PER_TASK" in os.environ else ranks
    threads = threads or max(1, available_cores() // sharing)
    communicator = MpiCommunicator(threads, ranks)
    if not communicator.is_root:
        logging.getLogger("mixtron").setLevel(logging.ERROR)
    try:
        yield communicator
    except BaseException as error:
        expected = isinstance(error, InputError | OSError | MemoryError)
        if expected and not communicator.is_root:
            time.sleep(4)  # if all ranks met the same error, let the root alone report it
        if expected:
            log.error("rank %d: %s", communicator.rank, describe(error))
        else:
            log.exception("rank %d failed", communicator.rank)
        time.sleep(0.2)  # the launcher drops output that is still on its way
        communicator.world.Abort(BAD_INPUT if expected else 1)
        raise
