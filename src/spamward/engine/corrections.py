"""Turn messages into stored corrections, and stored corrections into a model."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

import numpy as np

from spamward import __version__
from spamward.engine import features, personal
from spamward.engine.evidence import Evidence, gather
from spamward.engine.model import Model, load_anchors
from spamward.engine.stores.folder import Keeper
from spamward.engine.stores.rows import Correction, teach
from spamward.engine.stores.sqlite import Store
from spamward.errors import StoreError
from spamward.mail import batches, headers
from spamward.mail.inputs import Read
from spamward.mail.message import Message, parse, without_attachments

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


def record(keeper: Keeper, owner: str, lessons: Iterable[Read]) -> Counter[str]:
    """Store each message under its label. No label forgets it."""
    outcomes: Counter[str] = Counter()
    for batch in batches.of(map(_correction, lessons), lambda each: len(each.raw) // _SLACK):
        with keeper.rows(owner, writes=True) as rows:
            outcomes += teach(rows, batch)
    return outcomes


def _correction(read: Read) -> Correction:
    (_, raw, label, *_), message = read
    recipients = _recipients(message) if label == "sent" else []
    return Correction(
        digest(message), label, without_attachments(raw) if label else b"", recipients
    )


def _recipients(message: Message) -> list[str]:
    named = headers.addresses(f"{message.fields.get('to', '')},{message.fields.get('cc', '')}")
    # Spam often claims to come from its recipient, so a note to oneself earns no trust.
    return [address for address in named[:_MOST_RECIPIENTS] if address != message.sender_address]


def personalise(model: Model, store: Store, trusted_servers: Collection[str]) -> Model:
    """`model` with the stored corrections fitted on top."""
    key = f"{__version__} {model.fingerprint} {model.spam_log_odds} {sorted(trusted_servers)}"
    if cached := store.cached_fit(key):
        buckets, steps = np.frombuffer(cached[0], np.uint32), np.frombuffer(cached[1], np.int16)
        return personal.Changes(buckets, steps).applied_to(model)
    revision, stored = store.newest(FITTED_A_LABEL)
    labels: list[bool] = []

    def evidence() -> Iterator[Evidence]:
        for raw, is_spam in stored:
            labels.append(is_spam)
            yield gather(parse(raw), trusted_servers)

    taught = features.encode_all(evidence())
    if not labels:
        return model
    changes = personal.fit(model, load_anchors(model), taught, np.array(labels))
    with suppress(StoreError):  # a store that is read-only still serves
        store.cache_fit(key, revision, changes.buckets.tobytes(), changes.steps.tobytes())
    return changes.applied_to(model)
