"""Topics from seed words, through `spamward topics`.

spam     each method on the topic study's labelled spam, with its seeds
news     the default method on 20 Newsgroups, in six coarse classes
shipped  the shipped topics on a model-labelled sample of recent spam that they never saw
speed    the default fit at two sizes, and what topics add to a scan
"""

import json
import lzma
import re
import tarfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import corpora, options
from benchmarks.machine import print_machine
from benchmarks.product import Spamward
from benchmarks.tables import print_table
from recipes import build_topics, corpus
from spamward import Filter, topics
from spamward.mail import sources
from spamward.topics.method import DEFAULT, METHODS

PARTS = "spam", "news", "shipped", "speed"
HEADER = "run", "messages", "micro F1", "macro F1", "fit, CPU-seconds", "peak MB"
_GROUP_NAME = re.compile(r"\b(?:alt|comp|misc|rec|sci|soc|talk)(?:\.[\w-]+)+", re.IGNORECASE)


def _written(rows: Iterable[dict], path: Path) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def _row(name: str, mail: Path, seeds: Path, method: str, *flags: str) -> list[str]:
    spamward, model = Spamward(mail.parent), mail.with_suffix(".model")
    fit = "topics", "fit", mail, "--seeds", seeds, "--out", model, "--method", method
    _, cost = spamward.records(*fit)
    (found,), _ = spamward.records("topics", "eval", mail, "--model", model, *flags)
    scores = (f"{found[mean]:.3f}" for mean in ("micro_f1", "macro_f1"))
    return [name, f"{found['messages']:,}", *scores, f"{cost.cpu_s:,.0f}", f"{cost.peak_mb:,.0f}"]


def spam(folder: Path, methods: list[str], scratch: Path) -> None:
    with lzma.open(folder / "spam-topics.jsonl.xz") as lines:
        every = list(map(json.loads, lines))
    six = _written((row for row in every if row["topic"] != "other"), scratch / "six.jsonl")
    seeds = folder / "seeds" / "spam.json"
    rows = [_row(method, six, seeds, method) for method in methods]
    if DEFAULT in methods:
        seven = _written(every, scratch / "seven.jsonl")
        rows.append(_row(f"{DEFAULT}, with other", seven, seeds, DEFAULT, "--other"))
    print_table("The topic study's spam", HEADER, rows)


def _posts(archive: Path) -> Iterator[dict[str, str]]:
    """Subject and body alone, without the names of groups."""
    with tarfile.open(archive) as members:
        for member in members:
            if content := member.isfile() and members.extractfile(member):
                head, _, body = _GROUP_NAME.sub(" ", content.read().decode("latin-1")).partition(
                    "\n\n"
                )
                subject, group = re.search(r"^Subject:(.*)", head, re.M), member.name.split("/")[-2]
                is_religion = "religion" in group or "atheism" in group
                topic = "religion" if is_religion else group.partition(".")[0]
                yield {"subject": subject[1] if subject else "", "body": body, "topic": topic}


def news(folder: Path, scratch: Path) -> None:
    mail = _written(_posts(folder / "20news.tar.xz"), scratch / "news.jsonl")
    row = _row(DEFAULT, mail, folder / "seeds" / "20news-coarse.json", DEFAULT)
    print_table("20 Newsgroups", HEADER, [row])


def shipped(folder: Path) -> None:
    lines = Path(__file__).with_name("topic_labels.tsv").read_text().splitlines()[1:]
    labels = {key: topic for _, key, topic in map(str.split, lines)}
    sample = build_topics.held_out(corpus.load(folder))
    given = topics.load().label_texts(list(map(build_topics.text_of, sample)))
    found = topics.evaluate([labels[build_topics.key(s)] for s in sample], [t for t, _ in given])
    rows = [
        [name, f"{n}", *(f"{r:.2f}" for r in rates)] for name, (n, *rates) in found.topics.items()
    ]
    title = f"The shipped topics: {found.micro_f1:.1%} of {found.messages} right"
    print_table(title, ("topic", "messages", "precision", "recall", "F1"), rows)


class _WithoutTopics(Filter):
    def _add_topics(self, *_: object) -> None:
        pass


def speed(folder: Path, methods: list[str], scratch: Path) -> None:
    enron, spamward = corpora.unpack(folder, corpora.ENRON, scratch), Spamward(scratch)
    rows = []
    for method in methods:
        for count in (2_500, 25_000) if method == DEFAULT else (2_500,):
            mail = enron.sample(count).folder
            fit = "--seeds", folder / "seeds" / "spam.json", "--out", scratch / "speed.model"
            _, cost = spamward.records("topics", "fit", mail, *fit, "--method", method)
            rows.append([method, *(f"{number:,.0f}" for number in (count, *cost))])
    print_table("Fitting", ("method", "messages", "seconds", "CPU-seconds", "peak MB"), rows)

    mixed = corpora.unpack(folder, corpora.SPAMASSASSIN, scratch)
    judges = _WithoutTopics(personal=False), Filter(personal=False)

    def seconds(items: list, with_topics: bool) -> float:
        began = time.process_time()
        for at in range(0, len(items), 100):
            judges[with_topics].scan_batch(items[at : at + 100])
        return time.process_time() - began

    rows = []
    for name, path in (("the SpamAssassin corpus", mixed.folder), ("its spam alone", mixed.spam)):
        items = list(sources.read([path]))
        without, added = map(
            min,
            zip(*[(seconds(items, False), seconds(items, True)) for _ in range(5)], strict=True),
        )
        rows.append([name, f"{added / without - 1:.1%}"])
    print_table("What topics add to reading and judging", ("mail", "CPU time"), rows)


def main() -> None:
    parser = options.parser(__doc__, PARTS)
    options.add_names(parser, "--methods", "methods", METHODS, "the methods")
    arguments = parser.parse_args()
    if arguments.limit:
        parser.error("this benchmark has no trial run")
    folder, methods = arguments.corpora, arguments.methods
    print_machine()
    with TemporaryDirectory() as name:
        scratch = Path(name)
        parts = {
            "spam": lambda: spam(folder, methods, scratch),
            "news": lambda: news(folder, scratch),
            "shipped": lambda: shipped(folder),
            "speed": lambda: speed(folder, methods, scratch),
        }
        for part in arguments.only:
            parts[part]()


if __name__ == "__main__":
    main()
