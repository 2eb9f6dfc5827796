"""What the tables and the report say of each corpus: its sizes, its source and its faults."""

from collections.abc import Iterator, Mapping

from mixtron.experiments.plan import Plan
from mixtron.experiments.texts import overlap_notes, shared_with_test
from mixtron.report.shown import Table
from mixtron.runs.stored import Row, corpus_record
from mixtron.sources.registry import SPLITS, registry

Corpora = Mapping[str, Row]  # their descriptions, by name

_SIZES = [f"{split}_{unit}" for split in SPLITS for unit in ("sentences", "tokens")]
COLUMNS = ("corpus", "task", "language", *_SIZES, "test_sentences_in_train", "source", "sha256")


def described(plan: Plan) -> Iterator[Row]:
    """Describe each of a plan's corpora."""
    for name, corpus in plan.corpora.items():
        record, dataset = (
            corpus_record(corpus.key),
            registry().datasets.get(corpus.spec.dataset or ""),
        )
        origin = [dataset.credit, dataset.terms] if dataset else ["your own"]
        sizes = (size for split in SPLITS for size in record["sizes"][split])
        yield {
            "corpus": name,
            **corpus.spec.model_dump(include={"title", "task", "language", "original_test"}),
            **dict(zip(_SIZES, sizes, strict=True)),
            "test_sentences_in_train": shared_with_test(corpus.key, "train"),
            "source": "; ".join(origin + record["notes"]),
            "sha256": record["sha256"]["train"],
            "is_generated": corpus.spec.dataset == "generated",
            "splits": "".join(f"; {note}" for note in record["notes"]),
            "overlaps": list(overlap_notes(corpus)),
        }


def corpora_table(corpora: Corpora) -> Table:
    """Lay the corpora out for people."""
    rows = [
        [
            name,
            *(f"{own[f'{split}_sentences']:,} / {own[f'{split}_tokens']:,}" for split in SPLITS),
            *(f"{own['test_sentences_in_train']:,}", own["source"], own["sha256"][:12]),
        ]
        for name, own in corpora.items()
    ]
    header = ["corpus", *SPLITS, "test sentences also in train", "source", "SHA-256 of train"]
    notes = [note for own in corpora.values() for note in own["overlaps"]]
    return Table("corpora", "Sentences / tokens.", header, rows, notes)


def beside_the_papers(corpus: Row, row: Row) -> str:
    """Say how a corpus relates to the one that a paper used, given a row of its results."""
    name, title, splits = corpus["corpus"], corpus["title"], corpus["splits"]
    only_dev = " Its training and test sections are the paper's." * corpus["original_test"]
    return {
        "original": f"{name} is the paper's own corpus{splits}.",
        "additional": f"{name}{f' ({title})' * (title != name)} is not in the paper{splits}.",
        "stand-in": f"{name} ({title}{splits}) stands in for {row['paper_corpus']}.{only_dev}",
    }[row["corpus_status"]]
