"""Labelling sentences with a chain that is normalised at each token."""

import numpy as np

from mixtron.inference.memm import Search, most_probable_path, new_search
from mixtron.jit.kernels import kernel
from mixtron.structures.chain import Chain, fill_lattice
from mixtron.structures.weights import Weights


def without_legality(chain: Chain) -> Chain:
    """Allow every label anywhere. As in training, probabilities are over all of them."""
    anywhere = np.stack([chain.stands[0]] * 2)
    return chain._replace(follows=np.zeros_like(chain.follows), stands=anywhere)


@kernel
def _label_all(chain: Chain, weights: Weights, search: Search, labels: np.ndarray) -> None:
    for sentence, start in enumerate(chain.features.offsets[:-1]):
        length = fill_lattice(chain, weights, sentence)
        most_probable_path(chain.lattice, length, search, labels[start:])


def label_locally(chain: Chain, weights: Weights, labels: np.ndarray) -> None:
    """Write each sentence's most probable legal labelling to `labels`."""
    legal = np.where(chain.stands > -np.inf, np.float32(0), chain.stands)  # a bias is in the scores
    search = new_search(chain.lattice, chain.follows, legal)
    _label_all(without_legality(chain), weights, search, labels)
