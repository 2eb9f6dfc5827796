"""Turning evidence into tables and figures. No run is read here, but by a view of its timings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pandas import DataFrame

from mixtron.errors import InputError
from mixtron.experiments.claims import figure_name
from mixtron.experiments.plan import FOREST
from mixtron.experiments.replication import replication
from mixtron.experiments.results import frame_of, groups, where
from mixtron.experiments.sensitivity import sensitivity
from mixtron.experiments.study import Study, is_listed
from mixtron.experiments.verdicts import SIZE, verdicts
from mixtron.experiments.views import CurvesView, TableView, View
from mixtron.report.best_rows import best_rows, unchanged_rows
from mixtron.report.claim_forests import draw_claim, draw_verdicts
from mixtron.report.claim_sizes import draw_sizes
from mixtron.report.committed import committed_replication, place_in_the_panel
from mixtron.report.curves import draw_curves
from mixtron.report.evidence import Evidence
from mixtron.report.forest import draw_differences
from mixtron.report.runs import write_runs
from mixtron.report.shown import Section
from mixtron.report.tables import TableWriter
from mixtron.report.verdicts import write_claims, write_papers
from mixtron.runs.folders import file_stem
from mixtron.runs.stored import Row
from mixtron.tasks import TASKS


@dataclass
class Presentation:
    """A presentation writes some studies' tables and figures into a folder, and remembers them."""

    studies: Mapping[str, Study]
    evidence: Evidence
    folder: Path
    gaps: Sequence[str] = ()  # what the evidence lacks
    probes: Mapping[str, Mapping[str, Path]] = field(default_factory=dict)  # by corpus and workers
    is_beside_the_panel: bool = False

    def __post_init__(self) -> None:
        self._writer = TableWriter(self.folder / "tables", self.evidence.corpora, self.gaps)
        self.sections = [self._section(name, study) for name, study in self.studies.items()]
        self.judged, self.verdicts, self.replicated = Section("Verdicts"), list[Row](), list[Row]()
        if self.evidence.findings:
            self._judge()
        write_runs(self._writer.folder, self.evidence.runs)

    def _section(self, name: str, study: Study) -> Section:
        """Write every view of a study."""
        results = where(self.evidence.results[name], {"variation": ""})
        names = results["corpus"].fillna("") if "corpus" in results else results["group"]
        results = results.assign(is_shown=[is_listed(own, study.shown) for own in names])
        shown = results[results["is_shown"]]
        titles = [*shown["corpus_title"].dropna().unique()] if "corpus_title" in results else []
        if others := names[~results["is_shown"]].nunique():
            titles.append(f"{others} more corpora")
        section = Section(study.title, "; ".join(titles) or "generated data")
        if "is_base" in results:
            section.answers = [f"{study.title}. {own}" for own in best_rows(results)]
            section.warnings = [*unchanged_rows(results)]
        for view in study.views:
            try:
                if (rows := self._rows(view, results, study)).empty and self.gaps:
                    continue
                if isinstance(view, TableView):
                    table = self._writer.write(view, rows)
                    section.tables += [table] if view.in_report else []
                    continue
                draw = draw_curves if isinstance(view, CurvesView) else draw_differences
                for own in groups(rows, "group") if "{group}" in view.name else [rows]:
                    figure = view.name.format(group=file_stem(str(own.iloc[0].get("group"))))
                    section.figures[figure] = draw(self.folder / "figures" / figure, view, own)  # type: ignore[arg-type]
            except InputError as error:
                if self.gaps:  # it needs a row that is missing
                    continue
                raise InputError(f"the view {view.name}: {error}", name) from error
        return section

    def _rows(self, view: View, results: DataFrame, study: Study) -> DataFrame:
        if view.where.get("source", results["source"].iloc[0]) not in set(results["source"]):
            return results[:0]  # its runs have failed
        rows = where(results if view.all_candidates else results[results["chosen"]], view.where)
        rows = rows[rows["is_shown"]] if "{group}" in view.name else rows
        options = study.options | {"probes": self.probes}
        return frame_of(view.rows(rows, options)) if view.rows else rows

    def _judge(self) -> None:
        """Judge the claims, and write their tables and figures."""
        claims = [(name, claim) for name, study in self.studies.items() for claim in study.claims]
        rows = sorted(
            self.evidence.findings,
            key=lambda row: (
                claims.index((row["paper"], row["claim"])),
                [*TASKS].index(row["task"]),
            ),
        )
        found = DataFrame(rows)
        is_main = found["pooled"] & (found["variation"] == "")
        self.verdicts, moderators = verdicts(
            found[is_main], found[found["pooled"] & found["is_sample"]]
        )
        for row in self.verdicts:
            row["title"] = self.studies[row["paper"]].title
        if self.is_beside_the_panel:
            place_in_the_panel(self.verdicts)
        self.judged.tables = write_claims(self._writer, self.verdicts, moderators)
        if papers := {name: own for name, own in self.studies.items() if own.paper and own.claims}:
            self.replicated = list(replication(papers, rows))
            for row in self.replicated:
                row["committed"] = committed_replication(row) if self.is_beside_the_panel else None
            varied = list(sensitivity(found))
            self.judged.tables += write_papers(
                self._writer, self.replicated, varied, found[~is_main]
            )
        self._draw_claims(moderators, [own for own in rows if own["original_splits"]])

    def _draw_claims(self, moderators: Sequence[Row], originals: Sequence[Row]) -> None:
        folder, captions = self.folder / "figures", self.judged.figures
        (folder / "claims").mkdir(parents=True, exist_ok=True)  # even if no corpus is pooled
        captions[FOREST] = draw_verdicts(folder / FOREST, self.verdicts)
        for key in dict.fromkeys((row["paper"], row["claim"]) for row in self.verdicts):
            judged, slopes, original = (
                [row for row in rows if (row["paper"], row["claim"]) == key]
                for rows in (self.verdicts, moderators, originals)
            )
            name = figure_name(*key)
            captions[name] = draw_claim(folder / name, judged, original)
            if sizes := [row for row in slopes if row["moderator"] == SIZE]:
                captions[f"{name}-size"] = draw_sizes(folder / f"{name}-size", sizes)
