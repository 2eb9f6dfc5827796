"""This module describes a tagger for `mixtron inspect`."""

import hashlib
import json
from typing import Any

import numpy as np

from mixtron.corpus.table import Column
from mixtron.models.tagger_design import TaggerDesign
from mixtron.structures.chain_rows import EDGES, NODES, TRIPLES, locate
from mixtron.structures.weights import Weights, nonzero

_START = "<start>"


def summary_of(design: TaggerDesign, weights: Weights, top: int) -> dict[str, Any]:
    """Describe a tagger, with its `top` strongest features."""
    updates, extractor = nonzero(weights), design.extractor
    places = locate(design.rows, updates["row"])
    strongest = np.argsort(-np.abs(updates["value"]), kind="stable")[:top]
    bias = {"outside_bias": design.outside_bias} if design.outside_bias else {}
    return {
        **bias,
        "labels": list(design.labelling.labels),
        "scheme": design.labelling.scheme,
        "output_scheme": design.labelling.output_scheme,
        "templates": len(extractor.templates.templates),
        "predicates": len(extractor.nodes) + len(extractor.edges) - 2,
        "hashing": extractor.collisions,
        "weights": len(updates),
        "weights_sha256": _digest(design, updates, places),
        "features": [
            {
                "feature": _feature_name(design, *places[:, index].tolist()),
                "label": design.labelling.labels[updates["column"][index]],
                "weight": float(updates["value"][index]),
            }
            for index in strongest.tolist()
        ],
    }


def _feature_name(design: TaggerDesign, part: int, predicate: int, a: int, b: int) -> str:
    extractor, labels = design.extractor, [*design.labelling.labels, _START]
    previous = f"label[-1]={labels[b]}"
    if part == NODES:
        return extractor.nodes.name(predicate)
    if part == EDGES:
        return f"{extractor.edges.name(predicate)} {previous}"
    return f"label[-2]={labels[a]} {previous}" if part == TRIPLES else previous


def _digest(design: TaggerDesign, updates: np.ndarray, places: np.ndarray) -> str:
    """Hash the weights by predicates' keys and labels' names, so no numbering enters."""
    part, predicate, a, b = places
    keys = np.zeros(len(part), np.uint64)
    extractor = design.extractor
    for which, dictionary in ((NODES, extractor.nodes), (EDGES, extractor.edges)):
        keys[part == which] = dictionary.keys[predicate[part == which] - 1]
    names = sorted(design.labelling.labels)
    rank = np.append(Column.of(design.labelling.labels).codes_in(names), len(names))
    history = rank[a] * (part == TRIPLES), rank[b] * (part != NODES)
    fields = part, keys, *history, rank[updates["column"]], updates["value"].view(np.uint32)
    table = np.stack([field.astype("<u8") for field in fields])
    ordered = table[:, np.lexsort(table)]
    return hashlib.sha256(json.dumps(names).encode() + ordered.tobytes()).hexdigest()
