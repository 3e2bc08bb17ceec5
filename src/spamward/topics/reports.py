"""The pages of `topics report` and `topics eval`."""

from collections import Counter
from collections.abc import Callable, Mapping
from datetime import date

from spamward import pages
from spamward.pages.markup import Markup, joined, table, tag
from spamward.topics.evaluation import Evaluation
from spamward.topics.survey import Topic

_MOST_BARS, _DOMAINS = 60, 6
# A period's name, the number of the one that holds a day, and that number in words.
_PERIODS: list[tuple[str, Callable[[date], int], Callable[[int], str]]] = [
    ("day", date.toordinal, lambda n: str(date.fromordinal(n))),
    ("week", lambda day: (day.toordinal() - 1) // 7, lambda n: str(date.fromordinal(7 * n + 1))),
    ("month", lambda day: 12 * day.year + day.month - 1, lambda n: f"{n // 12}-{n % 12 + 1:02}"),
    ("year", lambda day: day.year, str),
]


def junk_page(topics: Mapping[str, Topic]) -> str:
    total = sum(topic.count for topic in topics.values())
    undated = total - sum(topic.days.total() for topic in topics.values())
    notes = [
        f"{undated:,} of {total:,} messages have no believable date, and are not in the trends. "
        "A table's date column must be written as 2027-01-31, or as in mail headers."
    ]
    cards = tag("div.cards", *(_card(name, topic) for name, topic in topics.items()))
    sections = {"Shares and trends": _shares(topics, total), "What each topic holds": cards}
    return pages.page("Spam by topic", f"{total:,} messages", notes if undated else [], sections)


def _shares(topics: Mapping[str, Topic], total: int) -> Markup:
    trend, bars = _trends(topics)
    largest = max(topic.count for topic in topics.values())
    rows = [
        [
            tag("th", name, scope="row"),
            tag("td", f"{topic.count:,}"),
            tag("td", f"{topic.count / total:.1%}"),
            tag("td.share", tag("div.bar", tag("i", style=f"width:{topic.count / largest:.1%}"))),
            tag("td.trend", bars.get(name, "")),
        ]
        for name, topic in topics.items()
    ]
    return table("topics", ["topic", "messages", "share", "", trend], rows)


def _trends(topics: Mapping[str, Topic]) -> tuple[str, dict[str, Markup]]:
    """A title, and a bar chart for each topic. All share their axes."""
    days = [day for topic in topics.values() for day in topic.days]
    if not days:
        return "", {}
    period, number, named = next(
        (each for each in _PERIODS if each[1](max(days)) - each[1](min(days)) < _MOST_BARS),
        _PERIODS[-1],
    )
    span = range(number(min(days)), number(max(days)) + 1)
    counts = {name: Counter(map(number, topic.days.elements())) for name, topic in topics.items()}
    peak = max(count for own in counts.values() for count in own.values())

    def bar(at: int, count: int) -> Markup:
        return tag("i", style=f"height:{count / peak:.1%}", title=f"{named(at)}: {count:,}")

    title = f"each {period}, {named(span[0])} to {named(span[-1])}; the tallest bar is {peak:,}"
    charts = {name: tag("div", *(bar(at, own[at]) for at in span)) for name, own in counts.items()}
    return title, charts


def _card(name: str, topic: Topic) -> Markup:
    senders = [f"{domain} ({count:,})" for domain, count in topic.senders.most_common(_DOMAINS)]
    lists = {"Top words": topic.words, "Sender domains": senders}
    return tag(
        "div.card.topic",
        tag("h3", name, tag("span", f" {topic.count:,}")),
        *(
            joined([tag("h4", title), tag("p.chips", *(tag("b", each) for each in items))])
            for title, items in lists.items()
            if items
        ),
        tag("h4", "Examples"),
        *(
            tag("p.mail", tag("b", subject or "(no subject)"), tag("small", sender), excerpt)
            for _, subject, sender, excerpt in topic.examples
        ),
    )


def confusion_page(found: Evaluation) -> str:
    def cell(count: int, share: float, is_right: bool) -> Markup:
        tone = f"color-mix(in srgb, var(--{'good' if is_right else 'bad'}) {0.6 * share**0.5:.0%}"
        return tag("td", f"{count:,}" if count else "", style=f"background:{tone}, var(--card))")

    cells = [
        [
            tag("th", true, scope="row"),
            *(cell(n, n / max(sum(row.values()), 1), given == true) for given, n in row.items()),
        ]
        for true, row in found.confusion.items()
    ]
    scores = [
        [
            tag("th", name, scope="row"),
            tag("td", f"{count:,}"),
            *(tag("td", f"{r:.3f}") for r in rates),
        ]
        for name, (count, *rates) in found.topics.items()
    ]
    lead = tag("p.lead", "Rows are true topics, and columns those given. Shade is the row's share.")
    sections = {
        "Confusion": joined([lead, table("heat", ["true topic", *found.confusion], cells)]),
        "By topic": table("numbers", ["topic", "messages", "precision", "recall", "F1"], scores),
    }
    scored = f"micro F1 {found.micro_f1:.3f} · macro F1 {found.macro_f1:.3f}"
    return pages.page("Topic accuracy", f"{found.messages:,} messages · {scored}", [], sections)
