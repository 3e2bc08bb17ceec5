"""The grammar of `spamward audit`."""

from argparse import ArgumentParser, ArgumentTypeError

from spamward.cli.values import finite, seconds, whole_number

_TARGETS = (
    "a filter to audit, by default your own: spamward, a model folder, python:MODULE:NAME, "
    "hf:NAME, bogofilter[:DIR], spamd:ADDR or rspamd:URL; repeat it to compare several"
)


def add_arguments(command: ArgumentParser) -> None:
    add = command.add_argument_group("filters").add_argument
    add("--target", "--model", action="append", default=[], metavar="FILTER", help=_TARGETS)
    add("--surrogate", metavar="FILTER", help="rank words with this filter, not with the target")
    add("--threshold", type=finite, metavar="SCORE", help="where the targets' spam verdict starts")
    add("--timeout", type=seconds, default=30.0, metavar="S", help="for one answer (default: 30)")

    add = command.add_argument_group("attacks").add_argument
    add("--list", action="store_true", help="list the attacks, and stop")
    add("--attacks", type=_names, metavar="A,B", help="attacks or their levels (default: all)")
    add(
        "--scorers",
        type=_names,
        metavar="A,B",
        help="random, spam-weights, attention, replace-one (default: all that the filter allows)",
    )
    add(
        "--scope",
        choices=["corpus", "message"],
        default="corpus",
        help="choose the top words of the whole vocabulary (default), or of each message",
    )
    add(
        "--words",
        type=_percent,
        metavar="PERCENT",
        help="how many words to attack (default: 3 per corpus, 15 per message)",
    )
    add(
        "--characters",
        type=_whole_percent,
        default=30,
        metavar="PERCENT",
        help="how much of a word to change (default: 30)",
    )
    add(
        "--classes",
        choices=["spam", "both"],
        default="both",
        help="attack spam alone, or spam and ham (default)",
    )
    add("--no-curves", action="store_true", help="try no other strengths")
    for flag, purpose in (
        ("--paragraphs", "labelled sets of model-written mail, to score as they are"),
        ("--vocabulary", "more mail whose words are ranked, such as the training mail"),
    ):
        add(flag, nargs="+", action="extend", default=[], metavar="PATH", help=purpose)
    add("--load", action="append", default=[], metavar="FILE.py", help="run a file of your attacks")

    add = command.add_argument_group("the run").add_argument
    add("--sample", type=_size, default=1000, metavar="N", help="or `all` (default: 1000 messages)")
    add("--seed", type=int, default=0, metavar="N", help="(default: 0)")
    add(
        "--budget",
        type=whole_number(1),
        metavar="N",
        help="the most queries to send to each filter",
    )
    add("--cache", metavar="FILE", help="keep scores here, so that the same command resumes")

    add = command.add_argument_group("the report").add_argument
    add("--out", metavar="DIR", help="write audit.html, audit.json and audit.csv here")
    add("--json", action="store_true", help="print the report as one line of JSON")
    add("--no-examples", action="store_true", help="quote none of the mail")
    add(
        "--fail-under",
        type=_whole_percent,
        metavar="PERCENT",
        help="exit with 3 unless every target keeps this accuracy under every attack",
    )


def _names(text: str) -> list[str]:
    if names := text.lower().replace("_", "-").replace(",", " ").split():
        return names
    raise ArgumentTypeError("expected names with commas between them")


def _percent(text: str) -> float:
    if not 0 < (number := finite(text.removesuffix("%"))) <= 100:
        raise ArgumentTypeError("must be a percentage above 0 and up to 100")
    return number


def _whole_percent(text: str) -> float:
    """0.95 taken as a percentage would pass every filter."""
    if (number := _percent(text)) <= 1 and not text.endswith("%"):
        raise ArgumentTypeError(f"takes a percentage: write {100 * number:g}, or {text}%")
    return number


def _size(text: str) -> int | None:
    return None if text == "all" else whole_number(1)(text)
