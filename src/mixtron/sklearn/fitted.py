"""A model that was fitted on attributes: its file, and its weights by their names."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from mixtron.errors import InputError
from mixtron.models.loading import load_model
from mixtron.models.model import TrainedModel
from mixtron.models.tagger import Tagger
from mixtron.sklearn.attributes import TEMPLATE, AttributeExtractor
from mixtron.structures.chain_rows import NODES, PAIRS, locate
from mixtron.structures.weights import nonzero

Table = dict[tuple[str, str], float]


class Fitted:
    """A model file's bytes, and the tagger that they hold."""

    def __init__(self, path: Path) -> None:
        model = load_model(path)
        if not isinstance(model, Tagger) or model.design.extractor.text != TEMPLATE:
            raise InputError("this model's features are templates; open it by mixtron.load", path)
        extractor = AttributeExtractor.of(model.design.extractor)
        self.tagger = Tagger(replace(model.design, extractor=extractor), model.weights)
        self.stored, self.attributes = path.read_bytes(), list(extractor.ids)

    @classmethod
    def of(cls, model: TrainedModel | bytes) -> "Fitted":
        """Open the bytes of a model's file. A model loses the attributes that have no weight."""
        with TemporaryDirectory() as folder:
            path = Path(folder, "crf.model")
            if isinstance(model, bytes):
                path.write_bytes(model)
            else:
                model.save(path)
            return cls(path)

    @cached_property
    def weights(self) -> tuple[Table, Table]:
        """Those that are not 0: by (attribute, label), and by (previous label, label)."""
        found, labels, tables = nonzero(self.tagger.weights), self.tagger.labels, []
        parts, predicates, _, previous = locate(self.tagger.design.rows, found["row"])
        for part, names, firsts in (
            (NODES, self.attributes, predicates - 1),
            (PAIRS, labels, previous),
        ):
            own = (
                each[parts == part].tolist() for each in (firsts, found["column"], found["value"])
            )
            tables.append({(names[a], labels[b]): value for a, b, value in zip(*own, strict=True)})
        return tables[0], tables[1]
