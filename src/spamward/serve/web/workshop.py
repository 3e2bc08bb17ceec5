"""What the web page shows beyond a verdict. A worker that never serves it never loads it."""

from functools import cache
from pathlib import Path

from spamward.filter import Filter
from spamward.mail import disguises, inputs, sources
from spamward.mail.inputs import Read
from spamward.mail.item import Item

_SHOWN_CHARS, _SHOWN_ITEMS = 50_000, 50


@cache
def _sample() -> list[Read]:
    """Model-written spam to sort, and ham for the attacks to borrow from."""
    return list(map(inputs.read, sources.read([Path(__file__).with_name("sample.jsonl")])))


def reading(raw: bytes) -> dict[str, object]:
    """The message as the filter reads it, and the words that were disguised."""
    from spamward.audit.targets.base import as_written

    item, message = inputs.read(Item("", raw))
    is_disguised = not item.error and (message.header_disguises or message.text_disguises)
    written = as_written(raw)[:_SHOWN_CHARS] if is_disguised else ""
    undone = ((word, *disguises.undo(word)) for word in dict.fromkeys(written.split()))
    changed = [{"written": word, "read": plain} for word, plain, count in undone if count]
    return {
        "text": message.text[:_SHOWN_CHARS],
        "hidden_text": message.hidden_text[:_SHOWN_CHARS],
        "links": [link._asdict() for link in message.links[:_SHOWN_ITEMS]],
        "disguised": changed[:_SHOWN_ITEMS],
    }


def attacked(current: Filter, raw: bytes) -> dict[str, object]:
    """The verdict after each attack that tries to move the message out of its present class."""
    from spamward.audit.single import attack_one

    before = current.scan(raw)
    read = inputs.read(Item("", raw, "ham" if before.verdict == "ham" else "spam"))
    trials = []
    for attack, altered, excerpt in attack_one(current, read, _sample()):
        after = current.scan(altered)
        about = {"attack": attack.name, "purpose": attack.purpose, "excerpt": excerpt}
        holds = after.verdict == before.verdict or after.verdict == read.item.label
        trials.append(about | {"verdict": after.verdict, "score": after.score, "holds": holds})
    return {"verdict": before.verdict, "score": before.score, "attacks": trials}


def sorted_sample(typed: str) -> dict[str, object]:
    """The sample's spam, sorted by topics fitted on it from these seeds."""
    from spamward.topics import method, model, seeds

    spam = [each for each in _sample() if each.item.label == "spam"]
    texts = list(map(model.text_of, spam))
    fitted = model.fit_texts(texts, seeds.parse(typed), method.DEFAULT, {}, 0, lambda _: None)
    found = sorted(zip(fitted.label_texts(texts, True), spam, strict=True), key=lambda e: -e[0][1])
    learned = fitted.words(8)
    learned.setdefault(seeds.OTHER, [])
    topics = [
        {
            "topic": name,
            "words": words,
            "subjects": [m.subject for (t, _), (_, m) in found if t == name],
        }
        for name, words in learned.items()
    ]
    return {"notes": fitted.notes, "topics": topics}
