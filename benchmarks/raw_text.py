"""What is lost by starting from raw text: a corpus's own text against its gold words.

The text is that of the `# text` lines, or else each sentence's words joined without spaces. In a
spaced script, a paragraph's sentences are joined by spaces, and paragraphs by blank lines. In an
unspaced one, each sentence is given as a line. The model is that of `mixtron train`, and the scores
are those of `mixtron score`. No figure depends on the machine.
"""

import subprocess
import sys
from pathlib import Path

import conllu

import mixtron
from mixtron.runs.folders import DOWNLOADS
from mixtron.sources.fetch import fetch
from mixtron.sources.registry import SPLITS, registry

# Each dataset, with its task and whether its script has spaces.
CORPORA = {
    "UD_English-EWT": ("pos", True),
    "UD_French-Sequoia": ("pos", True),
    "UD_Hungarian-Szeged": ("pos", True),
    "UD_Chinese-GSD": ("pos", False),
    "megagonlabs-UD_Japanese-GSD": ("ner", False),
    "UD_Thai-TUD": ("pos", False),
}


def text_of(path: Path, *, is_spaced: bool) -> str:
    """Give the text that a corpus was cut from."""
    content = path.read_text(encoding="utf-8")
    if "# text = " not in content:
        return "\n".join(map("".join, mixtron.read(path).words))
    text = []
    for sentence in conllu.parse(content):
        starts_paragraph = any(key.startswith(("newpar", "newdoc")) for key in sentence.metadata)
        text += ["\n\n" if starts_paragraph or not is_spaced else " ", sentence.metadata["text"]]
    return "".join(text)


def measure(scratch: Path, repeats: int) -> None:
    """Print the scores on dev and on test."""
    datasets = {name: registry().datasets[name] for name in CORPORA}
    fetch(datasets, DOWNLOADS)
    print("| Corpus | Task | Split | Word F | Sentence F | F of the task | On gold words |")
    print("|---|---|---|---|---|---|---|")
    for name, (task, is_spaced) in CORPORA.items():
        paths = (DOWNLOADS / name / file for file in datasets[name].files)
        files = dict(zip(SPLITS, paths, strict=True))
        model = mixtron.train(files["train"], task=task, dev=files["dev"])
        model.save(scratch / "model")
        command = [sys.executable, "-m", "mixtron", "predict", str(scratch / "model"), "--text"]
        command += ["--to", "conllu", *["--lines"] * (not is_spaced)]
        for split in ("dev", "test"):
            gold, found = files[split], scratch / "found.conllu"
            text = text_of(gold, is_spaced=is_spaced).encode()
            found.write_bytes(subprocess.check_output(command, input=text))
            raw = mixtron.score(gold, found, task=task)
            cut = mixtron.score(gold, model.predict(gold), task=task)
            cells = [f"{x:.2f}" for x in (raw["word_f1"], raw["sentence_f1"], raw["f1"], cut["f1"])]
            cells[1] = cells[1] if is_spaced else "given"
            print("|", " | ".join([name.partition("UD_")[2], task, split, *cells]), "|", flush=True)
