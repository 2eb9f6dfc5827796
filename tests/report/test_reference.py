import shutil

import pandas as pd
import pytest
from reproducing import trained

import mixtron
from mixtron import InputError, bundled
from mixtron.experiments.plan import Plan
from mixtron.experiments.verdicts import verdicts
from mixtron.experiments.views import TableView
from mixtron.pipeline.config_files import ConfigFiles
from mixtron.report import figures, reference
from mixtron.report.evidence import Evidence
from mixtron.report.presenting import Presentation
from mixtron.report.reference import TOLERANCE, differences
from mixtron.report.verdicts import CLAIMS, VERDICTS

ON_PARSERS = "paper\tclaim\tcorpus\torder\tdifference\np\ta\tc\t1\t{}\np\ta\tc\t{}\t2\n"
SCORES = TableView(name="t", caption="", by=("corpus", "method"), columns=("dev", "test"))


def test_claims_on_parsers_of_both_orders_are_compared(write):
    reference, found = (write(ON_PARSERS.format(n, 2), str(n)) for n in (1, 5))
    assert list(differences(CLAIMS, reference, found)) == ["p a c 1: difference is 5, not 1"]


def test_rows_that_cannot_be_told_apart_are_an_error(write):
    path = write(ON_PARSERS.format(1, 1))
    with pytest.raises(InputError, match="several rows are 'p a c 1'"):
        list(differences(CLAIMS, path, path))


def test_a_score_may_move_by_the_tolerance(write):
    def table(name, *rows):
        return write(
            "corpus\tmethod\tdev\ttest\titerations\n" + "".join(f"c\t{r}\n" for r in rows), name
        )

    reference = table("reference", "a\t90\t80\t3", "b\t70\t60\t4")
    near = table("near", f"a\t90\t{80 + TOLERANCE / 2}\t9", "b\t70\t60\t4")
    assert not list(differences(SCORES, reference, near))
    assert list(differences(SCORES, reference, table("far", "a\t90\t81\t3"))) == [
        "only the reference has the row c b",
        "c a: test is 81, not 80",
    ]


def test_a_changed_verdict_or_a_lost_score_is_a_difference(write):
    start = "paper\tclaim\torigin\ttask\tverdict"
    reference = write(f"{start}\tdifference\np\ta\tours\tner\tholds\t0.1\n", "reference")
    assert list(differences(VERDICTS, reference, write(f"{start}\np\ta\tours\tner\tfails\n"))) == [
        "p a ours ner: difference is blank, not 0.1",
        "p a ours ner: verdict is fails, not holds",
    ]
    unscored = write("corpus\tmethod\nc\ta\n", "unscored")
    assert list(differences(SCORES, unscored, unscored)) == [
        "c a: none of its columns is one that is compared"
    ]


@pytest.mark.parametrize("config", ["config", "full", "methods", "scaling", "sweeps/shards"])
def test_every_row_of_a_reference_has_a_key_of_its_own(config):
    plan = Plan(ConfigFiles([bundled.CONFIG / f"{config}.yaml"], {}).config())
    views = [view for design in plan.designs.values() for view in design.tables.values()]
    for view in (view for view in [*views, *[CLAIMS, VERDICTS] * plan.has_claims] if view.compared):
        path = bundled.ROOT / "results/reference" / plan.config.name / f"{view.name}.tsv"
        assert not list(differences(view, path, path))


BOTH_PAPERS = """seeds: [1, 2]
collins2002: {corpora: demo-pos, epochs: 6, gis_iterations: 2, lbfgs_iterations: 2, variances: [4]}
mcdonald2010: {corpora: [demo-ner, demo-chunk], shown: demo-ner, unpooled: demo-chunk, shards: 3,
  protocol: fixed, budgets: [3, 4, 5], shard_counts: [], variations: {apart: {assignment: contiguous}}}
"""


def test_parts_add_up_to_the_whole_and_need_no_run_afterwards(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(figures, "_save", lambda *_: None)  # which takes most of the time
    path = write(BOTH_PAPERS, "mine.yaml")
    whole = trained(ConfigFiles([path], {}).plan())
    Presentation(whole.papers, Evidence.of(whole), tmp_path / "whole", is_beside_the_panel=True)
    for part in ("*-chunk", ["pos", "ner"]):
        plan = ConfigFiles([path], {"only": part}).plan()
        Evidence.of(plan).save(plan.folder / "evidence")
        reference.refresh(plan)
    for folder in ("runs", "corpora", "mine"):
        shutil.rmtree(tmp_path / "results" / folder)
    (tmp_path / "results/reference/mine/verdicts.tsv").unlink()
    reference.rebuild(whole)
    for name in [*whole.tables, "runs"]:
        tables = (mixtron.results(own, name) for own in (tmp_path / "whole", "reference/mine"))
        made, rebuilt = (t.sort_values([*t.columns[:7]], ignore_index=True) for t in tables)
        pd.testing.assert_frame_equal(made, rebuilt)
    assert set(mixtron.results("reference/mine", "claims")["corpus"]) == {"demo-pos", "demo-ner"}
    assert "demo-chunk" not in (tmp_path / "whole/tables/mcdonald2010.md").read_text()
    runs, curves = (mixtron.results("reference/mine", name) for name in ("runs", "curves"))
    best = curves.groupby(["folder", "weights"])["dev_score"].max()
    assert (runs.set_index(["folder", "weights"])["dev"] - best).abs().max() < 1e-3


def test_the_committed_verdicts_follow_from_the_committed_findings():
    claims, varied = (mixtron.results("reference/full", own) for own in ("claims", "variations"))
    again = pd.DataFrame(verdicts(claims, varied.query("pooled and is_sample"))[0])
    committed = mixtron.results("reference/full", "verdicts")
    assert again["verdict"].tolist() == committed["verdict"].tolist()
    for key in ("effect_low", "prediction_high"):
        assert again[key].tolist() == pytest.approx(committed[key].tolist(), abs=0.02, nan_ok=True)


def test_a_run_on_few_corpora_is_set_beside_the_panel_and_repeats_its_replication():
    ours, panel = (mixtron.results(f"reference/{own}", "verdicts") for own in ("default", "full"))
    both = ours.merge(panel.query("languages >= 8"), on=["claim", "task"], suffixes=("", "_there"))
    assert set(ours["verdict"]) == {"too few languages"}
    assert both["panel_verdict"].tolist() == both["verdict_there"].tolist() != []
    tested = (
        mixtron.results(f"reference/{own}", "replication").query("corpus == 'conll2000-np'")
        for own in ("default", "full")
    )
    first, second = (own[["claim", "difference", "verdict"]].to_numpy().tolist() for own in tested)
    assert first == second != []
