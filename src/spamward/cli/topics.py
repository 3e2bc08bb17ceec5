"""`spamward topics`: fit, label, eval and report."""

import heapq
import re
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import batched, chain
from pathlib import Path
from typing import Any

from spamward.cli import mailboxes, terminal, work_arguments
from spamward.cli.terminal import fitted, styled
from spamward.engine import settings
from spamward.errors import InputError
from spamward.mail import batches, sources
from spamward.mail.inputs import Read
from spamward.mail.item import Item
from spamward.topics import Evaluation, evaluate, method, model, seeds
from spamward.topics.model import Labelled, TopicModel

_TYPICAL = 3
_NOT_A_NAME = re.compile(r"[\W_]+")


def run(options: Namespace) -> int:
    {"fit": _fit, "label": _label, "eval": _evaluate, "report": _report}[options.action](options)
    return 0


def _fit(options: Namespace) -> None:
    chosen, changes = seeds.read(Path(options.seeds)), dict(options.set)
    model.completed(method.named(options.method).SETTINGS, changes)
    items = mailboxes.named(options)
    mailboxes.make_folder(Path(options.out))
    texts = list(
        batches.each(model.text_of, items, mailboxes.Skipped(), work_arguments.chosen(options))
    )
    with terminal.progress("fitting", total=1) as advance:
        topics = model.fit_texts(texts, chosen, options.method, changes, options.seed, advance)
    topics.save(options.out)
    for note in topics.notes:
        terminal.warn(note)
    found = _described(topics, texts)
    if options.json:
        terminal.print_json([{"messages": len(texts), "topics": found, "notes": topics.notes}])
        return
    for name, about in found.items():
        print(styled(terminal.safe(name), "bold"), f"({about['messages']:,})")
        print("  words:  ", fitted(", ".join(about["words"]), 11))
        for subject in about["typical"]:
            print("  typical:", fitted(subject, 11))
    print(f"Use it with: spamward topics label --model {terminal.safe(options.out)} PATH")


def _described(topics: TopicModel, texts: list[str]) -> dict[str, dict[str, Any]]:
    """Each topic's size, its learned words, and the starts of its clearest messages."""
    clearest: dict[str, dict[str, float]] = {name: {} for name in topics.seeds}
    counts: Counter[str] = Counter()
    for batch in batched(texts, batches.MESSAGES, strict=False):
        for text, (name, score) in zip(batch, topics.label_texts(batch), strict=True):
            clearest[name][" ".join(text[:200].split())[:100]] = score
            counts[name] += 1
    return {
        name: {
            "messages": counts[name],
            "words": words,
            "typical": heapq.nlargest(_TYPICAL, clearest[name], clearest[name].__getitem__),
        }
        for name, words in topics.words().items()
    }


def _chosen(options: Namespace) -> TopicModel:
    return model.load(options.model or settings.load(settings.default_home()).topics)


def _readable[T](stream: Iterable[list[T]], labelled: Callable[[T], Labelled]) -> Iterator[list[T]]:
    """Messages that cannot be read are reported, and at least one must be readable."""
    skipped, count = mailboxes.Skipped(), 0
    for batch in stream:
        yield batch
        count += len(batch)
        for each in map(labelled, batch):
            if each.error:
                skipped(Item(each.source, error=each.error))
    if count == skipped.count:
        raise InputError("found no messages that can be read")


def _with_mail(options: Namespace, topics: TopicModel) -> Iterator[tuple[Read, Labelled]]:
    job = partial(topics.label_batch, other=options.other)
    pairs = batches.through(job, mailboxes.named(options))
    return chain.from_iterable(_readable(pairs, lambda pair: pair[1]))


def _label(options: Namespace) -> None:
    topics = _chosen(options)
    width = max(map(len, [*topics.seeds, seeds.OTHER]))
    counts: Counter[str] = Counter()
    items, workers = mailboxes.named(options), work_arguments.chosen(options)
    for batch in _readable(topics.label_batches(items, options.other, workers), lambda each: each):
        if options.json:
            terminal.print_json(map(_record, batch))
            continue
        for source, subject, topic, score, _ in batch:
            if topic is not None:
                counts[topic] += 1
                print(fitted(f"{topic:<{width}}  {score:.2f}  {subject or source}", 0))
    if not options.json:
        shares = ", ".join(f"{count:,} {name}" for name, count in counts.most_common())
        print(terminal.safe(f"{terminal.plural(counts.total(), 'message')}: {shares}"))


def _record(labelled: Labelled) -> dict[str, object]:
    source, subject, topic, score, error = labelled
    record = {"source": terminal.json_text(source), "subject": subject, "topic": topic}
    return {**record, "score": score, **({"error": terminal.json_text(error)} if error else {})}


def _evaluate(options: Namespace) -> None:
    topics = _chosen(options)
    known = {_key(name): name for name in (seeds.OTHER, *topics.seeds)}
    if not options.other and seeds.OTHER not in topics.seeds:
        del known[seeds.OTHER]
    true, given = [], []
    left_out: Counter[str] = Counter()
    for (item, _), (_, _, topic, _, _) in _with_mail(options, topics):
        if topic is None:
            continue
        names = [item.cells["topic"]] if "topic" in item.cells else sources.places(item.source)
        if name := next((known[key] for key in map(_key, names) if key in known), None):
            true.append(name)
            given.append(topic)
        else:
            left_out[names[0] if "topic" in item.cells else ""] += 1
    if not true:
        raise InputError(
            "no message has one of the model's topics; give the mail a column named topic, "
            f"or keep it in folders named {', '.join(topics.seeds)}"
        )
    for name, count in left_out.items():
        why = f"the model has no topic {name!r}" if name else "they have no topic"
        hint = "; add --other to count them" if _key(name) == seeds.OTHER else ""
        terminal.warn(f"left out {terminal.plural(count, 'message')}: {why}{hint}")
    _show(evaluate(true, given), left_out.total(), options)


def _key(name: str) -> str:
    return _NOT_A_NAME.sub("", name.casefold())


def _show(found: Evaluation, left_out: int, options: Namespace) -> None:
    if options.out:
        from spamward.topics.reports import confusion_page

        Path(options.out).write_bytes(confusion_page(found).encode(errors="replace"))
    if options.json:
        by_topic = {name: each._asdict() for name, each in found.topics.items()}
        terminal.print_json([found._asdict() | {"topics": by_topic, "left_out": left_out}])
        return
    width = max(map(len, ["topic", *found.topics]))
    print(
        styled(
            f"{'topic':<{width}}  messages  precision  recall     F1  most often taken for", "bold"
        )
    )
    for name, (count, precision, recall, f1) in found.topics.items():
        wrong, other = max((n * (to != name), to) for to, n in found.confusion[name].items())
        row = f"{name:<{width}}  {count:>8,}  {precision:>9.3f}  {recall:>6.3f}  {f1:.3f}"
        print(terminal.safe(f"{row}  {other} ({wrong:,})" if wrong else row))
    scores = f"micro F1 {found.micro_f1:.3f}, macro F1 {found.macro_f1:.3f}"
    print(f"{terminal.plural(found.messages, 'message')}: {scores}")


def _report(options: Namespace) -> None:
    from spamward.topics.reports import junk_page
    from spamward.topics.survey import survey

    found = survey(_with_mail(options, _chosen(options)))
    Path(options.out).write_bytes(junk_page(found).encode(errors="replace"))
    count = sum(topic.count for topic in found.values())
    print(terminal.safe(f"Wrote {options.out}, on {terminal.plural(count, 'message')}."))
