"""The grammar of `spamward topics`."""

from argparse import ArgumentParser, ArgumentTypeError

from spamward.cli import work_arguments
from spamward.cli.values import whole_number

ACTIONS = {
    "fit": ("fit topics from seed words and unlabelled mail", "junk --seeds seeds.yaml --out mine"),
    "label": ("give each message a topic", "junk --model mine --json"),
    "eval": ("measure topics on mail whose topics are known", "sorted.csv --model mine"),
    "report": ("write a page on what a junk folder holds", "junk --out junk.html"),
}


def add_arguments(parsers: list[ArgumentParser], paths: str) -> None:
    fit, label, check, report = parsers
    for each in parsers:
        each.add_argument("paths", nargs="*", metavar="PATH", help=paths)
    add = fit.add_argument
    add("--seeds", required=True, metavar="FILE", help="each topic's words, in JSON or YAML")
    add("--out", required=True, metavar="DIR", help="where to write the model")
    add(
        "--method",
        default="spamward",
        type=str.lower,
        metavar="NAME",
        help="spamward (the default), tfidf, word2vec, fasttext or conwea",
    )
    add(
        "--set",
        type=_setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change one of the method's settings",
    )
    add("--seed", type=whole_number(0), default=0, metavar="N", help="fixes every random choice")
    for each in (label, check, report):
        each.add_argument("--model", metavar="DIR", help="topics made by `topics fit`")
        each.add_argument("--other", action="store_true", help="call what fits no topic `other`")
    check.add_argument("--out", metavar="FILE.html", help="write a page with the confusion plot")
    report.add_argument("--out", default="topics.html", metavar="FILE.html", help="(topics.html)")
    work_arguments.add(fit)
    work_arguments.add(label)
    for each in (fit, label, check):
        each.add_argument("--json", action="store_true", help="print JSON Lines")


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError("expected NAME=VALUE")
    return name.strip().lower().replace("-", "_"), value.strip()
