"""Turn messages into stored corrections, and stored corrections into a model."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

import numpy as np

from spamward import __version__
from spamward.engine import features, personal
from spamward.engine.evidence import gather
from spamward.engine.model import Model, load_anchors
from spamward.engine.stores.folder import Keeper
from spamward.engine.stores.rows import Correction, teach
from spamward.engine.stores.sqlite import Store
from spamward.errors import StoreError
from spamward.mail import batches, headers
from spamward.mail.inputs import Read
from spamward.mail.item import Item
from spamward.mail.message import Message, parse, without_attachments
from spamward.workers import Workers

FITTED_A_LABEL = 5_000  # the newest; older corrections stay stored
_SLACK = 100  # a transaction may hold this many times the text of a batch that is scanned
_MOST_RECIPIENTS = 100


def digest(message: Message) -> str:
    """What makes two files the same message, whatever mailbox or filter each passed through."""
    parts = (
        message.fields.get("message-id", ""),
        message.sender_address,
        message.subject,
        message.text,
        *(target for _, target in message.links),
        *(name for name, _ in message.attachments),
    )
    text = "\0".join(" ".join(part.split()) for part in parts)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def record(
    keeper: Keeper,
    owner: str,
    items: Iterable[Item],
    report: Callable[[Item], None],
    workers: Workers,
) -> Counter[str]:
    """Store each message under its label. No label forgets it."""
    outcomes: Counter[str] = Counter()
    corrections = batches.each(_correction, items, report, workers)
    for batch in batches.of(corrections, lambda each: len(each.packed) // _SLACK):
        with keeper.rows(owner, writes=True) as rows:
            outcomes += teach(rows, batch)
    return outcomes


def _correction(read: Read) -> Correction:
    item, message = read
    packed = zlib.compress(without_attachments(item.raw)) if item.label else b""
    recipients = _recipients(message) if item.label == "sent" else []
    return Correction(digest(message), item.label, packed, recipients)


def _recipients(message: Message) -> list[str]:
    named = headers.addresses(f"{message.fields.get('to', '')},{message.fields.get('cc', '')}")
    # Spam often claims to come from its recipient, so a note to oneself earns no trust.
    return [address for address in named[:_MOST_RECIPIENTS] if address != message.sender_address]


def personalise(model: Model, store: Store, trusted_servers: Collection[str]) -> Model:
    """`model` with the stored corrections fitted on top."""
    reading = f"{__version__} {sorted(trusted_servers)}"
    key = f"{reading} {model.fingerprint} {model.spam_log_odds}"
    if cached := store.cached_fit(key):
        buckets, steps = np.frombuffer(cached[0], np.uint32), np.frombuffer(cached[1], np.int16)
        return personal.Changes(buckets, steps).applied_to(model)
    revision, lessons = store.newest(FITTED_A_LABEL, reading)
    if not lessons:
        return model
    unread = [each for each in lessons if not each.is_encoded]
    evidence = (gather(parse(store.unpack(each.content)), trusted_servers) for each in unread)
    encoded = features.as_bytes(features.encode_all(evidence))
    new = dict(zip([each.digest for each in unread], encoded, strict=True))
    taught = features.from_bytes([new.get(each.digest, each.content) for each in lessons])
    labels = np.array([each.is_spam for each in lessons])
    fitted = {each.digest for each in lessons}
    del lessons, unread
    changes = personal.fit(model, load_anchors(model), taught, labels)
    with suppress(StoreError):  # a store that is read-only still serves
        store.cache_encoded(reading, revision, new, fitted)
        store.cache_fit(key, revision, changes.buckets.tobytes(), changes.steps.tobytes())
    return changes.applied_to(model)
