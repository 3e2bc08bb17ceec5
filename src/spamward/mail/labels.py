"""The label that a mailbox gives a message: by a folder, a Gmail label, a cell or an index."""

import re
from functools import lru_cache

from spamward.mail import headers
from spamward.mail.item import Label

_SPAM_CELLS = frozenset(("spam", "junk", "phishing", "phishing email", "1", "true", "yes"))
_HAM_CELLS = frozenset(
    ("ham", "not spam", "non spam", "legit", "legitimate", "safe email", "0", "false", "no")
)
_FOLDER_NAMES: list[tuple[Label, re.Pattern[str]]] = [
    ("ham", re.compile(r"(?:(?:easy|hard) )?ham|no[nt] ?spam|inbox|archives?")),
    ("spam", re.compile(r"spam|junk(?: e? ?mail)?|bulk mail")),
    ("sent", re.compile(r"sent(?: (?:mail|items|messages))?")),
]
_UNSORTED = frozenset(("trash", "bin", "draft", "drafts", "deleted items", "deleted messages"))
_ENDINGS = re.compile(r"(?:\.(?:mbox|mbx|sbd|csv|tsv|jsonl|tar|tgz|zip|gz|bz2|xz))+$")
_GMAIL_LABELS = re.compile(rb"X-Gmail-Labels:(.*(?:\n[ \t].*)*)")


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[a-z]+|\d+(?:[.,]\d+)?", name.lower()))


def of_cell(cell: str) -> Label | None:
    """The label that a table cell spells."""
    word = re.sub(r"[.,]0+$", "", _plain(cell))
    return "spam" if word in _SPAM_CELLS else "ham" if word in _HAM_CELLS else None


@lru_cache(maxsize=1024)
def of_folder(path: str) -> Label | None:
    """The label of the innermost folder or mailbox in `path` that has a telling name."""
    for step in reversed(re.split(r"[/\\]", path)):
        # Maildir++ writes the folder Inbox/Junk as ".Inbox.Junk".
        for part in reversed(_ENDINGS.sub("", step.lower()).split(".")):
            name = " ".join(re.findall("[a-z]+", part))
            if name in _UNSORTED:
                return None
            for label, pattern in _FOLDER_NAMES:
                if pattern.fullmatch(name):
                    return label
    return None


def of_takeout(raw: bytes) -> Label | None:
    """The class of a Gmail Takeout message. Takeout's headers come first, so no sender's count."""
    if not raw.startswith((b"X-GM-THRID:", b"X-Gmail-Labels:")):
        return None
    found = _GMAIL_LABELS.search(raw, 0, 8192)
    if not found:
        return None
    text = headers.readable(found[1].decode("latin-1"))
    names = {name.strip().lower() for name in text.split(",")}
    if "spam" in names:
        return "spam"
    if "sent" in names:
        return "sent"
    return None if names & _UNSORTED else "ham"


def of_trec_index(index: bytes) -> dict[str, Label]:
    """Labels by file name, in time order, from lines such as `spam ../data/inmail.1`."""
    lines = re.findall(rb"(?im)^(spam|ham) \.\./data/([\w./]+)", index)
    return {name.decode(): "spam" if word.lower() == b"spam" else "ham" for word, name in lines}
