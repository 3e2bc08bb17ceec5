"""The mail that the shipped model learns from, with the marks of each source removed."""

import json
import lzma
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spamward.engine.evidence import Evidence, gather
from spamward.mail import links, sources
from spamward.mail.compose import compose
from spamward.mail.message import Message, parse

WRITTEN = Path(__file__).parents[1] / "data/written"
FOLDS = 5

# Wanted mail that companies and publishers really sent.
COMMERCIAL = ("bank_", "carrier_", "news_", "receipts_", "shipping_", "travel_")
TEMPLATES = ("tpl_", "templates_", "marketing_")
OLD = ("enron", "spamassassin")
# Sources that share messages or authors are held out together.
RELATIVES = {
    "josten_llm_rewrites": "spamassassin",
    "list_erofs": "list_driverdev",
    "list_nvdimm": "list_driverdev",
    "vtriad_llm": "gutierrez_subset",
    "templates_html": "tpl_html",
    "tpl_magento_de": "tpl_magento_en",
    "tpl_magento_locales": "tpl_magento_en",
}
# These keep their real headers. The lists' own headers would say nothing of the author.
WITH_HEADERS = ("cwl_corpus", "glitchy_spam", "shipping_notices", "carrier_notices")

# Recipients, list names, anonymisers' placeholders and example domains, which give a source away.
GIVEAWAYS = re.compile(
    r"(?<![\w.+-])[\w.+-]++@[\w.-]+|(?<![\w.-])[\w.-]*?\bexample\b(?:\.\w+)?\S*|hxxps?://\S*|\[\.\]"
    r"|\[[A-Za-z' ]{3,30}\]|redacted\w*|monkey\.org|\b(?:jose|cornell|enron\w*|ect|hou)\b"
    r"|(?:linux-)?(?:erofs|nvdimm)|driverdev\S*|linuxdriverproject\S*|lists\.01\.org|spamassassin"
    r"|_{20,}\s+\S+ mailing list[\s\S]{0,250}\Z",
    re.IGNORECASE,
)
# Timestamps tell how a source was collected, and would let any spam buy credit with a date.
RUNS_OF_NUMBERS = re.compile(r"\d++(?:[-:/. ]++\d++)++(?: ?[ap]\.?m\b\.?)?", re.IGNORECASE)


class Sample(NamedTuple):
    source: str
    origin: str  # real, template, model-written, or own for data/written
    language: str
    is_spam: bool
    group: int  # equal for near copies and for translations of one template
    fold: int
    evidence: Evidence

    @property
    def is_for_tuning(self) -> bool:
        """Half of each source may guide choices. The other half is only ever reported."""
        return self.group % 2 == 0

    @property
    def is_commercial(self) -> bool:
        """Whether it is wanted mail from a shop, a service or a publisher, or a template of it."""
        return self.source.startswith((*COMMERCIAL, *TEMPLATES))

    @property
    def text_only(self) -> Evidence:
        return Evidence(self.evidence.heading, self.evidence.prose, [], [])


def load(corpora: Path) -> list[Sample]:
    """Every source, with one message kept from each set of copies."""
    rows = [*_modern(corpora), *_written(), *_old(corpora)]
    folds = _folds(rows)
    samples, seen = [], set()
    for source, row, message in rows:
        evidence = _masked(message)
        words = re.findall(r"[^\W\d]+", (evidence.prose or evidence.heading).lower())
        if (text := " ".join(words)) in seen or not text:
            continue
        seen.add(text)
        family = str(row.get("group") or row.get("template") or "")
        group = zlib.crc32((family or " ".join(words[5:25] or words)).encode()) >> 8
        fold = group // 2 % FOLDS if source == "written" else folds[RELATIVES.get(source, source)]
        is_spam = row["label"] == "spam"
        language = row.get("lang", "en")
        samples.append(
            Sample(source, _origin(source, row), language, is_spam, group, fold, evidence)
        )
    return samples


def _origin(source: str, row: dict) -> str:
    if source == "written":
        return "own"
    if row.get("generator") or source == "written_ham":
        return "model-written"
    return "template" if source.startswith((*TEMPLATES, "malloy")) else "real"


def _folds(rows: list[tuple[str, dict, Message]]) -> dict[str, int]:
    """Deal the sources out in turn, like with like, so that no fold takes a whole kind away."""
    kinds = {}
    for source, row, _ in rows:
        name = RELATIVES.get(source, source)
        kinds[name] = min(
            kinds.get(name, "z"), ("a" if row["label"] == "spam" else "b") + _origin(source, row)
        )
    return {name: at % FOLDS for at, name in enumerate(sorted(kinds, key=lambda n: (kinds[n], n)))}


def _masked(message: Message) -> Evidence:
    restored = [
        links.Link(label, target.replace("hxxp", "http").replace("[.]", "."))
        for label, target in message.links
    ]
    message = message._replace(links=restored)
    address = message.sender_address
    if not address or "example" in address or "redacted" in address:  # the real sender is lost
        message = message._replace(sender_address="", fields={})
    found = gather(message)
    heading, prose = (
        RUNS_OF_NUMBERS.sub(" ", GIVEAWAYS.sub(" ", text[:30_000]))
        for text in (found.heading, found.prose)
    )
    return found._replace(heading=heading, prose=prose)


def _from_row(row: dict) -> Message:
    body = row.get("html") or row["body"]
    return parse(
        compose(body, row.get("subject") or "", row.get("from") or "", bool(row.get("html")))
    )


def _modern(corpora: Path) -> Iterator[tuple[str, dict, Message]]:
    for item in sources.read_labelled([corpora / "modern-raw.tar.xz"]):
        source = item.source.split("/")[-3]
        if source in WITH_HEADERS:
            yield source, {"label": item.label}, parse(item.raw)
    for path in sorted((corpora / "modern").glob("*.jsonl.xz")):
        source = path.name.partition(".")[0]
        if source not in WITH_HEADERS:
            with lzma.open(path) as lines:
                yield from ((source, row, _from_row(row)) for row in map(json.loads, lines))


def _written() -> Iterator[tuple[str, dict, Message]]:
    for path in sorted(WRITTEN.glob("*.jsonl")):
        rows = map(json.loads, path.read_bytes().splitlines())
        yield from (("written", row, _from_row(row)) for row in rows)


def _old(corpora: Path) -> Iterator[tuple[str, dict, Message]]:
    for source, archive in (("spamassassin", "spamassassin"), ("enron", "enron-spam")):
        for item in sources.read_labelled([corpora / f"{archive}.tar.xz"]):
            yield source, {"label": item.label}, parse(item.raw)
