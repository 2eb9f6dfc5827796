from collections import defaultdict
from fractions import Fraction
from itertools import product, zip_longest

import numpy as np
import pytest
from choices import Choices
from peeking import digest

from mixtron.errors import InputError
from mixtron.learners.online import Pass
from mixtron.learners.rules import Mira, Perceptron
from mixtron.learners.trainer import WORK_COUNTS
from mixtron.parallel import mixing
from mixtron.parallel.communicator import Communicator
from mixtron.parallel.deltas import Coalescer, ranges_of
from mixtron.parallel.mixing import Mix, MixingRule
from mixtron.parallel.mixture import CELL, Mixture
from mixtron.parallel.shards import corpus_order, deal, sample, visiting_order
from mixtron.parallel.systems import schedule
from mixtron.settings import Settings
from mixtron.structures.weights import UPDATE, weights_from
from mixtron.training.fit import FitOptions, fit

rng = np.random.default_rng(0)
NOISY = Choices(rng.normal(size=(23, 3, 5)).astype(np.float32), rng.integers(3, size=23))
NOISY.vectors[:, :, 2:] *= rng.random((23, 1, 3)) < 0.3  # rare features, which few shards change


def heavy_ball(round, settings):
    round.state["v"][:] = round.state["v"] / 2 + round.sums / round.shards
    return round.state["v"]


@pytest.fixture(autouse=True)
def rule_with_state(monkeypatch):
    monkeypatch.setitem(mixing.MIXINGS._entries, "heavy", MixingRule(heavy_ball, state=("v",)))


def naive(problem, settings):
    """The paper's pseudocode on dense vectors, remembering the weights after every example."""
    shards = deal(len(problem.gold), settings.shards, settings.assignment, settings.seed)
    shards = shards[:1] if settings.system == "subsample" else shards
    local = np.zeros((len(shards), problem.vectors.shape[2]))
    seen, mixes, mistakes, start = [], [], np.zeros(len(shards)), local[0].copy()
    velocity = 0
    for epoch in range(1, settings.epochs + 1):
        rounds, per_weight = settings.rounds, settings.mixing == "per-weight"
        if per_weight and settings.system == "iterative" and settings.mix_every == 1:
            rounds = max(rounds, (16, 8, 6, 4)[epoch - 1])
        for part in range(rounds):
            for i, shard in enumerate(shards):
                order = (
                    visiting_order(shard, settings.seed, i, epoch) if settings.shuffle else shard
                )
                cuts = [len(order) * p // rounds for p in (part, part + 1)]
                for example in order[cuts[0] : cuts[1]]:
                    guess, gold = problem.best(local[i], example), problem.gold[example]
                    local[i] += problem.vectors[example, gold] - problem.vectors[example, guess]
                    mistakes[i] += guess != gold
                    seen.append(local[i].copy())
            by_error = settings.mixing == "error" and mistakes.any()
            mixed = np.average(local, axis=0, weights=mistakes if by_error else None)
            if per_weight:
                changed_by = (local != start).sum(axis=0)
                mixed = start + (local - start).sum(axis=0) / np.minimum(
                    changed_by + 2.5, len(shards)
                )
            if epoch % settings.mix_every and epoch < settings.epochs:
                continue
            if settings.mixing == "heavy":
                velocity = velocity / 2 + mixed - start
                mixed = start + velocity
            if settings.system != "mix":
                local[:], mistakes[:], start = mixed, 0, mixed
            # The same weights once for each example of the round, counted by the examples so far.
            mixes += [(mixed, len(seen))] * (len(seen) - len(mixes))
    if per_weight and settings.system == "iterative":
        history, counted = zip(*mixes, strict=True)
        return {"last": mixed, "averaged": np.average(history, axis=0, weights=counted)}
    return {"last": mixed, "averaged": np.mean(seen, axis=0)}


def naive_minibatches(problem, settings):
    """Decode a batch under fixed weights, and add the mean of its mistakes' differences."""
    shards = deal(len(problem.gold), settings.shards, settings.assignment, settings.seed)
    weights, seen = np.zeros(problem.vectors.shape[2]), []
    for epoch in range(1, settings.epochs + 1):
        orders = [visiting_order(shard, settings.seed, i, epoch) for i, shard in enumerate(shards)]
        for places in zip_longest(*orders):
            batch = [example for example in places if example is not None]
            pairs = [(problem.vectors[e], problem.gold[e], problem.best(weights, e)) for e in batch]
            if wrong := [own[gold] - own[guess] for own, gold, guess in pairs if gold != guess]:
                weights = weights + np.mean(wrong, axis=0)
            seen += [weights] * len(batch)
    return {"last": weights, "averaged": np.mean(seen, axis=0)}


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    "values",
    [
        {},
        {"system": "subsample", "shards": 3},
        {"system": "mix", "shards": 4},
        {"system": "mix", "shards": 4, "mixing": "error"},
        {"shards": 4},
        {"shuffle": False},
        {"shards": 4, "shuffle": False, "assignment": "contiguous"},
        {"shards": 5, "mixing": "error", "assignment": "contiguous"},
        {"shards": 3, "rounds": 4, "mixing": "error"},
        {"shards": 10, "rounds": 5},
        {"shards": 7, "mixing": "per-weight"},
        {"shards": 5, "mixing": "per-weight", "rounds": 7},
        {"system": "mix", "shards": 8, "mixing": "per-weight"},
        {"shards": 4, "mix_every": 2},
        {"shards": 4, "mix_every": 3, "mixing": "error"},
        {"shards": 7, "mix_every": 2, "mixing": "per-weight"},
        {"shards": 4, "mixing": "heavy", "rounds": 6},
        {"shards": 4, "mixing": "heavy", "mix_every": 2},
        {"system": "minibatch", "shards": 5},
        {"system": "minibatch", "shards": 23},
    ],
    ids=str,
)
def test_every_schedule_equals_its_naive_version(values, threads):
    settings = Settings(epochs=4, **values)
    trainer = schedule(NOISY, Perceptron(), settings, Communicator(threads))
    for epoch in range(1, 5):
        trainer.epoch(epoch)
        for kind in ("last", "averaged"):
            lent, copied = trainer.lent_weights(kind), trainer.weights(kind)
            np.testing.assert_array_equal(NOISY.dense(lent), NOISY.dense(copied))
    version = naive_minibatches if settings.system == "minibatch" else naive
    for kind, expected in version(NOISY, settings).items():
        np.testing.assert_allclose(NOISY.dense(trainer.weights(kind)), expected, atol=1e-4)


@pytest.mark.parametrize(
    "values",
    [
        {"mixing": "error", "order": 2},
        {"system": "mix"},
        {"rounds": 3},
        {"mixing": "heavy", "mix_every": 2, "learner": "ssvm"},
        {"mixing": "per-weight", "learner": "mira"},
        {"system": "minibatch", "learner": "ssvm", "fraction": 0.2},
    ],
    ids=str,
)
def test_threads_change_no_bit_and_no_count(tables, values):
    def outcome(threads):
        settings = Settings(features="ner", shards=7, epochs=3, **values)
        options = FitOptions(Communicator(threads), all_weights=True)
        result = fit("ner", settings, tables["train"], options=options)
        counts = [
            [getattr(epoch.progress, name) for name in WORK_COUNTS] for epoch in result.epochs
        ]
        return [digest(model) for model in result.models.values()], counts

    assert outcome(1) == outcome(2) == outcome(5)


@pytest.mark.parametrize("learner", ["perceptron", "mira", "ssvm", "logistic"])
def test_many_shards_learn_faster_by_per_weight_mixing_than_by_uniform(tables, learner):
    def dev_score(mixing):
        settings = Settings(features="ner", learner=learner, shards=100, epochs=2, mixing=mixing)
        return fit("ner", settings, tables["train"], tables["dev"]).model.card.dev_score

    assert dev_score("per-weight") > dev_score("uniform") + 5


def test_a_minibatch_of_subgradients_is_the_mix_of_as_many_shards_of_one(tables):
    def weights(system):
        values = {"learner": "ssvm", "weights": "last", "shards": 50, "epochs": 4}
        train = tables["train"].select(np.arange(50))
        return digest(fit("ner", Settings(system=system, **values), train).model)

    assert weights("minibatch") == weights("iterative")


@pytest.mark.parametrize(
    ("added", "cause"),
    [
        (lambda round, _: heavy_ball(round, _) / np.linalg.norm(round.sums), "weight by itself"),
        (lambda round, _: heavy_ball(round, _) * rng.random(), "each weight by itself"),
        (lambda round, _: round.sums / round.counts, "count may be 0"),
        (lambda round, _: round.sum, r"test_schedules.py:\d+, with AttributeError"),
        (lambda round, _: round.sums.sum(), "a number for each weight"),
        (lambda round, _: round.state.update(v=round.sums) or round.sums, "in place"),
    ],
)
def test_a_rule_that_would_depend_on_the_workers_is_refused(added, cause):
    Settings(shards=3, mixing="heavy").check_for("ner")
    mixing.MIXINGS._entries["heavy"] = MixingRule(added, state=("v",))
    with pytest.raises(InputError, match=cause):
        Settings(shards=3, mixing="heavy").check_for("ner")


def test_rare_rounds_are_scored_and_resumed_only_after_a_mix(tables, tmp_path, monkeypatch):
    monkeypatch.setenv("MIXTRON_CHECKPOINT_SECONDS", "0")
    settings = Settings(features="ner", shards=20, mixing="heavy", mix_every=3, epochs=7)
    given, ran = ("ner", settings, tables["train"], tables["dev"]), []
    whole = fit(*given)
    assert [epoch.number for epoch in whole.epochs if epoch.dev] == [3, 6, 7]
    killed = FitOptions(Communicator(3), tmp_path / "saved", lambda epoch: 1 / (5 - epoch.number))
    with pytest.raises(ZeroDivisionError):
        fit(*given, options=killed)
    resumed = fit(*given, options=FitOptions(Communicator(2), tmp_path / "saved", ran.append))
    assert [epoch.number for epoch in ran] == [4, 5, 6, 7]
    assert digest(resumed.model) == digest(whole.model)


def test_a_minibatch_cannot_be_bounded():
    with pytest.raises(ValueError, match="bound clips"):
        Settings(system="minibatch", shards=2, bound=1.0)


def _mixed(*logs):
    """Mix, uniformly, some shards' lists of updates to one weight."""
    mixture, coalesce = Mixture(np.zeros(0, CELL), {}), Coalescer(ranges=1)
    passes = [Pass(np.array([(1, 0, v, 0) for v in log], UPDATE), 1, 1, 0.0, 0.0) for log in logs]
    mixture.gather([coalesce(done)[0] for done in passes], local_average=True)
    return mixture.end_round(Mix(lambda sums, *_: sums / len(logs), 1, True), 0)["value"]


def test_integer_updates_are_summed_exactly_and_divided_once():
    assert _mixed([2**23, 1], [1], [-(2**23)]) == [np.float32(Fraction(2, 3))]


def test_a_weight_too_large_to_update_is_an_error():
    with pytest.raises(InputError, match=r"2\^24"):
        _mixed([2**23, 2**23])


def test_error_mixing_is_uniform_when_there_are_updates_but_no_mistakes():
    def weights(mixing):
        # The start is right about both examples, but by less than the margin.
        problem = Choices(np.array([[[1.0], [0.0]], [[2.0], [0.0]]]), np.zeros(2, int))
        start = weights_from(np.array([(1, 0, 0.125, 0)], UPDATE), problem.shape)
        settings = Settings(shards=2, mixing=mixing)
        trainer = schedule(problem, Mira(1.0), settings, Communicator(), start)
        trainer._workers.run = _without_mistakes(trainer._workers.run)
        trainer.epoch(1)
        return problem.dense(trainer.weights("last"))

    assert weights("error") == weights("uniform") == [0.75]


def _without_mistakes(run):
    def cleared(jobs, **options):
        done = run(jobs, **options)
        passes = [each.latest._replace(mistakes=0) for each in done]
        return [each._replace(latest=p, whole=p) for each, p in zip(done, passes, strict=True)]

    return cleared


def test_coalescing_gives_each_weights_net_change_once():
    log = np.zeros(5000, UPDATE)
    log["row"], log["column"] = rng.integers(1, 300, len(log)), rng.integers(4, size=len(log))
    log["value"], log["step"] = rng.choice([-1, 1], len(log)), np.sort(rng.integers(50, size=5000))
    expected = defaultdict(lambda: np.zeros(2))
    for row, column, value, step in log.tolist():
        expected[row, column] += value, -(50 - step) * value
    by_range = Coalescer(ranges=3)(Pass(log, 50, 0, 0.0, 0.0))
    found = [((r, c), [total, lag]) for own in by_range for r, c, total, lag in own.tolist()]
    assert sorted(found) == sorted((cell, list(sums)) for cell, sums in expected.items())
    for number, own in enumerate(by_range):
        assert set(ranges_of(own["row"], 3)) == {number}


@pytest.mark.parametrize("assignment", ["random", "contiguous"])
def test_shards_partition_the_examples_evenly(assignment):
    shards = deal(103, 10, assignment, seed=3)
    assert sorted(np.concatenate(shards)) == list(range(103))
    assert {len(shard) for shard in shards} == {10, 11}
    assert (np.concatenate(shards) == np.arange(103)).all() == (assignment == "contiguous")


def test_each_seed_shard_and_epoch_has_an_order_of_its_own():
    """The naive schedules take their order from the same function, so it is checked here."""
    examples = np.arange(100, 130)
    orders = [tuple(visiting_order(examples, *key)) for key in product((1, 2), (0, 1), (1, 2))]
    assert all(sorted(order) == list(examples) for order in orders)
    assert len({*orders, tuple(examples)}) == 9


def test_a_larger_fraction_holds_the_smaller():
    assert set(sample(100, 0.1, 1)) < set(sample(100, 0.5, 1)) != set(sample(100, 0.5, 2))


def test_a_permutation_reorders_stretches_and_keeps_neighbours_together():
    orders = [corpus_order(1000, permutation) for permutation in range(3)]
    assert orders[0].tolist() == sorted(orders[1]) == sorted(orders[2]) == list(range(1000))
    assert orders[1].tolist() != orders[2].tolist()
    assert 10 < (np.diff(orders[1]) != 1).sum() < 20
