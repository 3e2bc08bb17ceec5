"""What the filter says of one message, and the headers that say it to a mail server."""

import math
from typing import Literal, NamedTuple

from spamward import __version__

Verdict = Literal["spam", "unsure", "ham"]
REQUIRED_POINTS = 5.0


class Reason(NamedTuple):
    """One thing that moved a score."""

    text: str
    quote: str  # the words of the message that `text` cites, if any
    weight: float  # in log-odds; positive is toward spam


class Result(NamedTuple):
    """The verdict on one message. One that could not be read is `unsure`, and has an `error`."""

    source: str
    subject: str
    sender: str
    verdict: Verdict
    score: float  # the probability of spam, if spam and wanted mail were equally common
    points: float  # on SpamAssassin's scale, where `spam` starts at 5.0
    reasons: list[Reason]
    topic: str | None = None
    error: str | None = None


def judge(
    source: str, subject: str, sender: str, log_odds: float, threshold: float, reasons: list[Reason]
) -> Result:
    verdict: Verdict = "spam" if log_odds >= threshold else "unsure" if log_odds >= 0 else "ham"
    score = 1 / (1 + math.exp(min(-log_odds, 700)))
    points = REQUIRED_POINTS * (log_odds / threshold)
    return Result(source, subject, sender, verdict, score, points, reasons)


def unread(source: str, error: str) -> Result:
    return Result(source, "", "", "unsure", 0.5, 0.0, [], error=error)


def said(result: Result) -> str:
    return "unscanned" if result.error else result.verdict


def symbol(result: Result) -> str:
    """The verdict as the name of a SpamAssassin rule or an rspamd symbol."""
    return f"SPAMWARD_{said(result).upper()}"


def shown_points(result: Result) -> float:
    """To one decimal, rounded down, so that mail short of `spam` never shows 5.0."""
    return math.floor(max(-99.0, min(result.points, 99.0)) * 10) / 10


def as_record(result: Result) -> dict[str, object]:
    record: dict[str, object] = {
        "subject": result.subject,
        "sender": result.sender,
        "verdict": result.verdict,
        "score": result.score,
        "topic": result.topic,
        "reasons": [
            {"text": text, "quote": quote, "weight": weight}
            for text, quote, weight in result.reasons
        ],
    }
    return record | {"error": result.error} if result.error else record


def as_headers(result: Result) -> list[tuple[str, str]]:
    """Headers in SpamAssassin's forms. Only X-Spam-Report holds words of the message."""
    verdict, points = said(result), shown_points(result)
    status = (
        f"{'Yes' if verdict == 'spam' else 'No'}, score={points:.1f} required={REQUIRED_POINTS} "
        f"tests={symbol(result)} autolearn=no version={__version__}"
    )
    fields = [("X-Spam-Flag", "YES")] if verdict == "spam" else []
    fields += [("X-Spam-Status", status), ("X-Spam-Verdict", verdict)]
    if result.error:
        return fields
    fields.append(("X-Spam-Level", "*" * min(int(points), 50)))
    fields.append(("X-Spam-Probability", f"{result.score:.4f}"))
    if result.topic:
        fields.append(("X-Spam-Topic", result.topic))
    if report := "; ".join(f"{reason.weight:+.1f} {reason.text}" for reason in result.reasons):
        fields.append(("X-Spam-Report", report))
    return fields
