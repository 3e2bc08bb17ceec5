"""The label that a mailbox gives a message: by a folder, a Gmail label, a cell or an index."""

import re
import unicodedata
from functools import lru_cache

from spamward.mail import headers
from spamward.mail.item import Label


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split(", "))


# What Gmail, Outlook, Thunderbird and Apple Mail call their folders, as `_plain` spells them.
_SPAM = _names(
    "spam, junk, junk mail, junk email, junk e mail, bulk mail, spamverdacht, "
    "courrier indésirable, indésirables, pourriel, correo no deseado, no deseado, "
    "posta indesiderata, lixo eletrônico, lixo eletrónico, ongewenste e mail, skräppost, "
    "uønsket e mail, søppelpost, roskaposti, wiadomości śmieci, nevyžádaná pošta, спам, "
    "нежелательная почта, ανεπιθύμητα, ספאם, 迷惑メール, 垃圾邮件, 垃圾郵件, 스팸, 스팸함, "
    "스팸편지함, thư rác"
)
_HAM = _names(
    "ham, easy ham, hard ham, not spam, non spam, notspam, nonspam, no spam, not junk, inbox, "
    "archive, archives, posteingang, boîte de réception, bandeja de entrada, posta in arrivo, "
    "caixa de entrada, postvak in, входящие, 受信トレイ, 收件箱, 받은편지함"
)
_SENT = _names(
    "sent, sent mail, sent items, sent messages, gesendet, gesendete elemente, envoyés, "
    "messages envoyés, éléments envoyés, enviados, elementos enviados, itens enviados, inviati, "
    "posta inviata, verzonden, verzonden items, skickat, wysłane, отправленные, 送信済み, 已发送, "
    "보낸편지함"
)
_UNSORTED = _names(
    "trash, bin, draft, drafts, deleted items, deleted messages, papierkorb, entwürfe, "
    "gelöschte elemente, corbeille, brouillons, papelera, borradores, cestino, bozze, lixeira, "
    "rascunhos, prullenbak, papperskorgen, kosz, корзина, черновики, ゴミ箱, 已删除邮件, 휴지통"
)
_SPAM_CELLS = _SPAM | _names("phishing, phishing email, 1, true, yes, wahr, vrai, verdadero")
_HAM_CELLS = _HAM | _names("legit, legitimate, safe email, 0, false, no, falsch, faux, falso")
MAILBOX_ENDINGS = re.compile(r"(?:\.(?:mbox|mbx|sbd|csv|tsv|jsonl|tar|tgz|zip|gz|bz2|xz|zst))+$")
_WHOLE_NUMBER = re.compile(r"[\s'+]*+(-?\d++)(?:[.,]0++)?\s*+")
_IMAP_ENCODED = re.compile(r"&([A-Za-z0-9+,]+)-")
_GMAIL_LABELS = re.compile(rb"X-Gmail-Labels:(.*(?:\n[ \t].*)*)")


def _plain(name: str) -> str:
    """The words of a name in lower case, without digits or punctuation."""
    return " ".join(re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKC", name).lower()))


def of_cell(cell: str) -> Label | None:
    """The label that a table cell spells. Of numbers, 1 is spam, and 0 and -1 are ham."""
    number = _WHOLE_NUMBER.fullmatch(cell)
    word = number[1] if number else _plain(cell[:100])
    return "spam" if word in _SPAM_CELLS else "ham" if word in _HAM_CELLS or word == "-1" else None


@lru_cache(maxsize=1024)
def of_folder(path: str) -> Label | None:
    """The label of the innermost folder or mailbox in `path` that has a telling name."""
    for step in reversed(re.split(r"[/\\]", _IMAP_ENCODED.sub(_from_imap, path))):
        # Maildir++ writes the folder Inbox/Junk as ".Inbox.Junk".
        for part in reversed(MAILBOX_ENDINGS.sub("", step.lower()).split(".")):
            name = _plain(part)
            if name in _UNSORTED:
                return None
            if label := _of_names({name}):
                return label
    return None


def _from_imap(run: re.Match[str]) -> str:
    """IMAP servers store a folder's name in a form of UTF-7 (RFC 3501)."""
    return f"+{run[1].replace(',', '/')}-".encode().decode("utf-7", "replace")


def _of_names(names: set[str]) -> Label | None:
    return "spam" if names & _SPAM else "sent" if names & _SENT else "ham" if names & _HAM else None


def of_takeout(raw: bytes) -> Label | None:
    """The class of a Gmail Takeout message. Takeout's headers come first, so no sender's count."""
    if not raw.startswith((b"X-GM-THRID:", b"X-Gmail-Labels:")):
        return None
    found = _GMAIL_LABELS.search(raw, 0, 8192)
    if not found:
        return None
    text = headers.readable(found[1].decode("latin-1"))
    names = set(map(_plain, re.sub('"[^"]*"', "", text).split(",")))
    label = _of_names(names)
    if label in ("spam", "sent"):
        return label
    return None if names & _UNSORTED else "ham"


def of_trec_index(index: bytes) -> dict[str, Label]:
    """Labels by file name, in time order, from lines such as `spam ../data/inmail.1`."""
    lines = re.findall(rb"(?im)^(spam|ham) \.\./data/([\w./]+)", index)
    return {name.decode(): "spam" if word.lower() == b"spam" else "ham" for word, name in lines}
