import math
from collections import Counter

import pytest

import mixtron
from mixtron.features.attributes import short_shape


def witten_bell(counts, event, shorter):
    novelty = max(len(counts), 1)
    return (counts[event] + novelty * shorter) / (counts.total() + novelty)


@pytest.mark.parametrize("order", [1, 2])
def test_a_labellings_score_is_its_smoothed_log_probability(toy, order):
    corpus = mixtron.read(toy / "dev.conll", label_column=1)
    labels = {label for sentence in corpus.labels for label in sentence}
    pairs = Counter((t[0], t[1]) for s in corpus for t in s)
    grams = Counter(
        tuple([None, None, *y][t : t + 3]) for y in corpus.labels for t in range(len(y))
    )

    def transition(a, b, c):
        p = (sum(n for gram, n in grams.items() if gram[2] == c) + 1) / (
            grams.total() + len(labels)
        )
        for history in [(b,), (a, b)][:order]:
            after = Counter(g[2] for g in grams.elements() if g[2 - len(history) : 2] == history)
            p = witten_bell(after, c, p)
        return p

    def emission(word, label):
        own = Counter({w: n for (w, y), n in pairs.items() if y == label})
        features, known = (short_shape, lambda w: w.lower()[-2:]), {w for w, _ in pairs}
        spelling = math.prod(
            (sum(f(w) == f(word) for w in own) + 0.1)
            / (len(own) + 0.1 * (len(set(map(f, known))) + 1))
            for f in features
        )
        alike = sum(all(f(w) == f(word) for f in features) for w in known)
        return witten_bell(own, word, spelling / (1 + alike)) * (
            1 + alike
        )  # the same for any label

    words = [*corpus.words[0][:2], "Unheardof", "zzzed"]
    (best,) = mixtron.train(corpus, task="pos", learner="hmm", order=order).predict_nbest(
        [words], 8
    )
    for path, score in best:
        history = [None, None, *path]
        steps = (
            transition(*history[t : t + 3]) * emission(w, path[t]) for t, w in enumerate(words)
        )
        assert score == pytest.approx(sum(map(math.log, steps)), abs=1e-3)
