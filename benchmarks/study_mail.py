"""The mail that the attack study needs beyond `benchmarks.corpora`."""

import json
import lzma
import random
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.corpora import Corpus
from spamward.mail import inputs, layout, sources

# The sources in which a GPT model wrote both classes, as in the study.
_WRITTEN = "malloy_gpt", "velvine_gpt4"


def trec(copy: Path, scratch: Path) -> Corpus:
    """The readable messages of a TREC corpus: a folder with `data` and `full/index`."""
    if not (copy / "full" / "index").is_file() or not (copy / "data").is_dir():
        raise SystemExit(f"{copy} is not a TREC corpus: it must hold data/ and full/index")
    corpus, skipped = Corpus(Path(mkdtemp(dir=scratch))), []
    corpus.spam.mkdir()
    corpus.ham.mkdir()
    for number, (item, _) in enumerate(inputs.readable(sources.read([copy]), skipped.append)):
        raw = item.raw[layout.header_start(item.raw) :]  # or it might be taken for an mbox
        (corpus.folder / item.label / f"{number:06}.eml").write_bytes(raw)
    if skipped:
        first = skipped[0]
        print(f"Left out {len(skipped):,} unreadable, such as {first.source}: {first.error}.\n")
    return corpus


def written(corpora: Path, count: int, scratch: Path) -> Path:
    """A JSON Lines file of `count` model-written messages, half of them spam."""
    rows = []
    for name in _WRITTEN:
        if not (source := corpora / "modern" / f"{name}.jsonl.xz").is_file():
            raise SystemExit(f"{source} is missing")
        with lzma.open(source) as lines:
            rows += [row for row in map(json.loads, lines) if row.get("generator")]
    drawn = [
        row
        for label in ("spam", "ham")
        for row in random.Random(0).sample([r for r in rows if r["label"] == label], count // 2)
    ]
    path = scratch / "written.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in drawn))
    return path
