"""The command line's grammar. Each command's work is in the module of its name."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

from mixtron import console
from mixtron.bundled import __version__
from mixtron.cli.reading import with_reading_options
from mixtron.config.extensions import load_plugin
from mixtron.corpus.options import ReadOptions
from mixtron.learners.catalogue import LEARNERS
from mixtron.tasks import TASKS, task_named

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _option(metavar: str, text: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=text, show_default=False)


def _loaded(plugins: list[str] | None) -> list[str]:
    for name in plugins or ():
        load_plugin(name)
    return plugins or []


Task = Annotated[
    str,
    Option(
        metavar=f"<{'|'.join(TASKS)}>",
        callback=lambda name: task_named(name).name,
        help="What the labels are.",
    ),
]
Threads = Annotated[
    int | None,
    Option(metavar="T", min=1, help="Use at most so many cores. They never change a result."),
]
Plugins = Annotated[
    list[str] | None,
    Option(
        "--plugin",
        metavar="FILE",
        callback=_loaded,
        is_eager=True,
        help="Python that extends mixtron.",
    ),
]
Gold = Annotated[str, Argument(metavar="GOLD", help="A corpus; - is stdin.")]
Predicted = Annotated[
    str | None,
    Argument(metavar="PREDICTED", help="Without it, GOLD's last two columns are compared."),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
PosTagger = Annotated[
    list[str] | None,
    _option("auto|MODEL", "Tags bare words for a model that reads POS tags.", "--pos-tagger"),
]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"mixtron {__version__}")
        raise typer.Exit


@app.callback()
def mixtron(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Structured perceptrons, their rivals, and parameter mixing.

    \b
    Examples:
      mixtron train train.conll -o ner.model --task ner --dev dev.conll
      mixtron predict ner.model test.conll | mixtron score - --task ner
      mixtron reproduce --configfile config/demo.yaml
    """


@app.command()
@with_reading_options
def train(
    reading: ReadOptions,
    corpus: Annotated[
        str, Argument(metavar="TRAIN", help="A file, a folder, a zip or a quoted glob.")
    ],
    output: Annotated[str, _option("MODEL", "Where to write the model.", "--output", "-o")],
    task: Task,
    dev: Annotated[
        str | None, _option("FILE", "Chooses the epoch, and stops training early.")
    ] = None,
    features: Annotated[
        str | None, _option("PRESET", "Such as ratnaparkhi or collins-chunk; or a template file.")
    ] = None,
    template: Annotated[
        str | None, _option("FILE", "Feature templates, also CRF++'s or Wapiti's.")
    ] = None,
    learner: Annotated[str | None, _option("NAME", f"One of {', '.join(LEARNERS)}.")] = None,
    order: Annotated[
        int | None, _option("{0,1,2}", "Label bigrams or trigrams (0: neither); arcs or siblings.")
    ] = None,
    epochs: Annotated[int | None, _option("N", "The most passes over the data.")] = None,
    shards: Annotated[int | None, _option("S", "Train by iterative parameter mixing.")] = None,
    threads: Threads = None,
    mpi: Annotated[int | None, _option("RANKS", "Started by an MPI launcher with so many.")] = None,
    seed: Annotated[int | None, _option("N", "Of the shuffles and the shards.")] = None,
    init: Annotated[str | None, _option("MODEL", "Go on from this model.")] = None,
    pos_taggers: PosTagger = None,
    overrides: Annotated[
        list[str] | None, _option("KEY=VALUE", "Any other setting, or recipe=NAME.", "--set")
    ] = None,
    plugins: Plugins = None,
    clusters: Annotated[
        list[str] | None, _option("FILE", "Word clusters, as bits<TAB>word. Repeatable.")
    ] = None,
    vectors: Annotated[
        list[str] | None, _option("FILE", "Word vectors, as word2vec or GloVe text. Repeatable.")
    ] = None,
    gazetteer: Annotated[
        list[str] | None, _option("FILE", "Phrases, each perhaps with <TAB>type. Repeatable.")
    ] = None,
) -> None:
    """Train a model. Its file holds words of the training text, so take care in sharing it.

    \b
    Examples:
      mixtron train train.conll -o ner.model --task ner --dev dev.conll
      mixtron train ewt.conllu -o xpos.model --task pos --label-column XPOS --order 2
      mixtron train 'brown/c???' -o brown.model --task pos --format inline --label-cut '-tl|-hl'
      mixtron train np.txt -o np.model --task chunk --shards 50
    """
    from mixtron.cli.train import gather_settings, run

    flags = {"learner": learner, "order": order, "epochs": epochs, "shards": shards, "seed": seed}
    lexicons = {"clusters": clusters, "vectors": vectors, "gazetteer": gazetteer}
    given = gather_settings(flags | lexicons, features, template, overrides or [])
    run(corpus, dev, output, init, task, given, reading, threads, mpi, pos_taggers or [])


@app.command()
@with_reading_options
def predict(
    reading: ReadOptions,
    model: Annotated[str, Argument(metavar="MODEL")],
    file: Annotated[
        list[str] | None,
        Argument(metavar="[FILE]...", help="With or without labels; - or none is stdin."),
    ] = None,
    nbest: Annotated[int | None, _option("K", "Print the K best labellings, with scores.")] = None,
    confidence: Annotated[
        bool, Option("--confidence", help="Add a CRF's token and span probabilities.")
    ] = False,
    text: Annotated[
        bool, Option("--text", help="Read raw text, and print JSON with offsets.")
    ] = False,
    lines: Annotated[
        bool, Option("--lines", help="With --text: each line is one sentence or record.")
    ] = False,
    to: Annotated[str | None, _option("json|conllu", "With --text: what to print.")] = None,
    each_sentence: Annotated[
        bool, Option("--each-sentence", help="Answer each sentence at once, without context.")
    ] = False,
    keep_labels: Annotated[
        bool, Option("--keep-labels", help="Keep the file's labels, and predict where they are _.")
    ] = False,
    pos_taggers: PosTagger = None,
    threads: Threads = None,
    plugins: Plugins = None,
) -> None:
    """Label a file, to stdout: a column file gains a last column, CoNLL-U is filled in place.

    \b
    Examples:
      mixtron predict ner.model test.conll > test.predicted
      cat words.txt | mixtron predict pos.model --nbest 5
      mixtron predict ner.model article.txt --text --pos-tagger pos.model
      mixtron predict parser.model a.txt b.txt --text --to conllu > parsed.conllu
    """
    from mixtron.cli.predict import OutputOptions, run

    output = OutputOptions(nbest, confidence, each_sentence, text, lines, to, keep_labels)
    run(model, file or ["-"], reading, output, pos_taggers or [], threads)


@app.command()
@with_reading_options
def score(
    reading: ReadOptions,
    gold: Gold,
    task: Task,
    predicted: Predicted = None,
    strict: Annotated[bool, Option("--strict", help="An ill-formed span is no span.")] = False,
    json: Json = False,
    plugins: Plugins = None,
) -> None:
    """Score predictions as conlleval does, and show where the errors are.

    \b
    Examples:
      mixtron score test.predicted --task ner
      mixtron score gold.conllu predicted.conllu --task pos --json
    """
    from mixtron.cli.score import run

    run(gold, predicted, task, reading, strict=strict, as_json=json)


@app.command()
@with_reading_options
def compare(
    reading: ReadOptions,
    gold: Annotated[str, Argument(metavar="GOLD", help="A corpus.")],
    first: Annotated[str, Argument(metavar="A", help="One system's predictions.")],
    task: Task,
    second: Annotated[
        str | None,
        Argument(
            metavar="B", help="The other's. Without it, both files hold gold and predictions."
        ),
    ] = None,
    json: Json = False,
    plugins: Plugins = None,
) -> None:
    """Test the difference between two systems, A minus B, overall and by type.

    \b
    Examples:
      mixtron compare test.conll crf.predicted perceptron.predicted --task ner
      mixtron compare RUN/test-averaged.txt.gz RUN/test-last.txt.gz --task pos
    """
    from mixtron.cli.compare import run

    run(gold, first, second, task, reading, as_json=json)


@app.command()
@with_reading_options
def errors(
    reading: ReadOptions,
    gold: Gold,
    task: Task,
    predicted: Predicted = None,
    against: Annotated[
        str | None, _option("FILE", "Like predictions. List only where the two differ.")
    ] = None,
    context: Annotated[int, Option(metavar="N", min=0, help="Words to show on each side.")] = 5,
    json: Json = False,
    plugins: Plugins = None,
) -> None:
    """List errors in their context, or the places where two systems differ.

    \b
    Examples:
      mixtron predict ner.model dev.conll | mixtron errors - --task ner
      mixtron errors dev.conll crf.predicted --against perceptron.predicted --task ner
    """
    from mixtron.cli.errors import run

    run(gold, predicted, against, task, reading, context, as_json=json)


@app.command()
@with_reading_options
def inspect(
    reading: ReadOptions,
    path: Annotated[str, Argument(metavar="PATH", help="A corpus or a model.")],
    top: Annotated[int, Option(metavar="N", min=0, help="How many features to show.")] = 20,
    json: Json = False,
    plugins: Plugins = None,
) -> None:
    """Describe a corpus (counts, columns, scheme, oddities) or a model (settings, features).

    \b
    Examples:
      mixtron inspect train.conll
      mixtron inspect ner.model --top 50
    """
    from mixtron.cli.inspect import run

    run(path, reading, top, as_json=json)


@app.command()
def init(
    path: Annotated[
        str, Argument(metavar="[FILE]", help="By default mixtron.yaml.", show_default=False)
    ] = ".",
    sample: Annotated[
        bool,
        Option("--sample", help="Write the tutorial's corpus and config, to the folder sample."),
    ] = False,
) -> None:
    """Write a commented config to start from.

    \b
    Examples:
      mixtron init && mixtron reproduce --configfile mixtron.yaml
    """
    from mixtron.cli.init import run, write_sample

    (write_sample if sample else run)(path)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def reproduce(context: typer.Context) -> None:
    """Run the pipeline, and write results/NAME/report.html. It resumes where it stopped.

    \b
    --configfile FILE is yours, or one of these. Times are on two cores.
      (none)                a quick look at both papers, on four corpora     3 min
      config/demo.yaml      every rule, on generated text, with no download  1 min
      config/full.yaml      both papers, in over 40 languages                3 hours
      config/licensed.yaml  the papers' own corpora, from your copies
      config/methods.yaml   voting, kernels, reranking, delay and more       20 min
      config/best.yaml      the best scores, beyond the papers               under 30 min
      config/scaling.yaml   what more workers would buy                      5 min
      config/sweeps/*.yaml  ablations to copy

    \b
    All arguments go to Snakemake. These matter most:
      -n                    say what would be trained and for how long, and stop
      --config KEY=VALUE    override a key, as in run=collins2002 or only=ner
      --cores N             use so many; by default all
      --keep-going          after a failure, go on and report on the rest
      --profile workflow/profiles/slurm   run on a cluster
      compare_reference     check the results against ours
    """
    from mixtron.cli.reproduce import run

    raise typer.Exit(run(context.args))


@app.command()
def keys(
    topics: Annotated[
        list[str] | None,
        Argument(metavar="[TOPIC]...", help="settings, config, corpus, sweep, claim, or a study."),
    ] = None,
    plugins: Plugins = None,
) -> None:
    """List the keys of a config and the settings of a run, with their defaults and meanings."""
    from mixtron.cli.keys import run

    run(topics or [])


def _configs(text: str) -> Any:
    return _option("FILE", text, "--configfile")


@app.command()
def status(
    configfile: Annotated[list[str] | None, _configs("By default, that of `reproduce`.")] = None,
    json: Json = False,
) -> None:
    """Count a config's runs that are done, to do and failed. It writes nothing."""
    from mixtron.cli.status import run

    run(configfile or (), as_json=json)


@app.command()
def clean(
    configfile: Annotated[list[str] | None, _configs("Keep this config's runs too.")] = None,
    delete: Annotated[bool, Option("--delete", help="Delete them.")] = False,
) -> None:
    """List the stored runs that no config in results/ used when it was last run."""
    from mixtron.cli.status import clean

    clean(configfile or (), deletes=delete)


def main() -> None:
    """Run the command line."""
    with console.command():
        app(prog_name="mixtron")
