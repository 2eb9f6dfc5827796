"""One MPI rank of the mixing benchmark: `mixing_rank.py RANKS SHARDS EPOCHS CORPUS`.

The root prints, as JSON, each rank's bytes received, CPU seconds of mixing and peak megabytes.
"""

import json
import resource
import sys
from pathlib import Path

from mixtron.corpus.table import Corpus
from mixtron.parallel.mpi import MpiCommunicator, open_communicator
from mixtron.settings import Settings
from mixtron.training.setup import Precomputed
from mixtron.training.tagger_setup import TaggerSetup


def main(ranks: int, shards: int, epochs: int, path: Path) -> None:
    with open_communicator(1, ranks) as communicator:
        settings = Settings(features="ner", shards=shards)
        given = Precomputed(communicator=communicator)
        trainer = TaggerSetup("ner", settings, Corpus.load(path), None, given).trainer(communicator)
        done = [trainer.epoch(epoch) for epoch in range(1, epochs + 1)]
        keys = "received_bytes", "update_bytes", "mixing_seconds"
        own = {key: sum(getattr(progress, key) for progress in done) for key in keys}
        own["megabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        assert isinstance(communicator, MpiCommunicator)
        if everyone := communicator.world.gather(own):
            print(json.dumps(everyone))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]))
