"""The stretch of a message where an attack shows, before and after."""

from spamward.audit.letter import Draft
from spamward.mail import markup

_LEAD_WORDS, _WORDS, _CHARS = 12, 70, 900


def compare(before: Draft, after: Draft) -> tuple[str, str]:
    old, new = _words(before), _words(after)
    differs = (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    start = max(next(differs, min(len(old), len(new))) - _LEAD_WORDS, 0)
    return _excerpt(old, start), _excerpt(new, start)


def _words(draft: Draft) -> list[str]:
    """All the text in a draft, whether or not a reader is shown it, with disguises left on."""
    texts = [f"Subject: {draft.subject} ¶"]
    for part in draft.parts:
        text = markup.flatten(markup.without_unrendered(part.text)).text if part.is_html else ""
        texts += part.decoy, text if part.is_html else part.text
    return " ".join(texts).split()


def _excerpt(words: list[str], start: int) -> str:
    text = " ".join(words[start : start + _WORDS])
    is_cut = len(text) > _CHARS or len(words) > start + _WORDS
    text = "… " * (start > 0) + text[:_CHARS] + " …" * is_cut
    return text.encode(errors="replace").decode()
