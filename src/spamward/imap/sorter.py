"""One pass over an account: finish old moves, learn from the user's, and judge new mail."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Literal, NamedTuple

from spamward.errors import StoreError
from spamward.filter import Filter
from spamward.imap.account import INBOX, Account, Entry
from spamward.imap.ledger import Fate, Ledger, Place
from spamward.mail import inputs
from spamward.mail.item import Item, Label

Action = Literal["moved", "returned", "kept", "learned spam", "learned ham"]
_CLOCK_SLACK = 3600  # seconds by which the server's clock may lag
_log = logging.getLogger(__name__)


class Event(NamedTuple):
    action: Action
    subject: str
    sender: str
    score: float | None = None


class _Listing(NamedTuple):
    folder: str
    validity: int
    entries: dict[int, Entry]  # by UID

    def held(self) -> set[str]:
        return {entry.key for entry in self.entries.values()}


class Sorter:
    def __init__(
        self,
        account: Account,
        ledger: Ledger,
        judge: Filter,
        is_dry: bool,
        tell: Callable[[Event], None],
    ) -> None:
        self._account, self._ledger, self._filter = account, ledger, judge
        self._is_dry, self._tell = is_dry, tell

    def sort(self, takes_read_mail: bool) -> set[int]:
        """Returns the inbox's UIDs as they were. A first run leaves mail that has been read."""
        began = time.time()
        inbox, junk = self._listings()
        self._filter.reload()
        self._learn(inbox, junk)
        self._judge(inbox, junk, takes_read_mail)
        self._ledger.finish_run(began)
        return set(inbox.entries)

    def undo(self) -> None:
        """Return what we moved. It teaches nothing, and is not moved again."""
        _, junk = self._listings()
        self._reopen(junk)
        ours = {e.key: uid for uid, e in junk.entries.items() if self._ledger.fate(e) == "moved"}
        for uid in ours.values():
            message = inputs.read(Item("", self._account.message(uid) or b"")).message
            self._move(junk, uid, "kept")
            self._tell(Event("returned", message.subject, message.sender))

    def _listings(self) -> tuple[_Listing, _Listing]:
        if not self._is_dry:
            self._finish_moves()
        return self._list(INBOX), self._list(self._account.junk)

    def _list(self, folder: str) -> _Listing:
        validity, uids = self._account.open(folder), set(self._account.search("UNDELETED"))
        entries = self._ledger.listed(folder, validity, uids)
        for uid, entry in self._account.entries(uids - entries.keys()):
            self._ledger.add(Place(folder, validity, uid), entry)
            entries[uid] = entry
        self._ledger.save()
        return _Listing(folder, validity, entries)

    def _reopen(self, listing: _Listing) -> None:
        if self._account.open(listing.folder, not self._is_dry) != listing.validity:
            raise ConnectionError(f"the server has renumbered {listing.folder}")

    def _finish_moves(self) -> None:
        account = self._account
        for entry, source in self._ledger.pending():
            fate: Fate = "moved" if source.folder == INBOX else "kept"
            target = account.junk if fate == "moved" else INBOX
            is_there = entry.key in self._list(target).held()
            if account.open(source.folder, True) != source.validity:
                fate = fate if is_there else "kept" if fate == "moved" else "moved"
            elif account.search("UID", source.uid):
                account.move(source.uid, target, is_there)
            self._ledger.settle(entry, fate)
            self._ledger.save()

    def _move(self, source: _Listing, uid: int, fate: Fate) -> None:
        entry = source.entries[uid]
        self._ledger.intend(entry, Place(source.folder, source.validity, uid), fate)
        if not self._is_dry:
            self._account.move(uid, self._account.junk if fate == "moved" else INBOX, False)
        self._ledger.settle(entry, fate)
        self._ledger.save()

    def _learn(self, inbox: _Listing, junk: _Listing) -> None:
        """A lesson is stored before it is ticked off, since learning twice counts once."""
        settled: list[tuple[Entry, Fate, Event | None]] = []

        def lessons() -> Iterator[Item]:
            for entry, fate, raw in self._changes(inbox, junk):
                if not raw:
                    settled.append((entry, fate, None))
                    continue
                label: Label = "spam" if fate == "junk" else "ham"
                _, message = inputs.read(item := Item("", raw, label))
                action: Action = "learned spam" if fate == "junk" else "learned ham"
                settled.append((entry, fate, Event(action, message.subject, message.sender)))
                yield item

        stream = lessons()
        is_stored = self._is_dry or self._store(stream)
        deque(stream, maxlen=0)
        for entry, fate, event in settled:
            if is_stored or not event:
                self._ledger.settle(entry, fate)
            if is_stored and event:
                self._tell(event)
        self._ledger.save()

    def _store(self, lessons: Iterator[Item]) -> bool:
        """With a shared database down, sorting goes on and the lessons wait for a later pass."""
        try:
            if first := next(lessons, None):
                self._filter.learn_items(chain([first], lessons), lambda _: None)
        except StoreError as error:
            if not self._filter.settings.database:
                raise
            _log.warning("%s; your moves will be learned later", error)
            return False
        return True

    def _changes(
        self, inbox: _Listing, junk: _Listing
    ) -> Iterator[tuple[Entry, Fate, bytes | None]]:
        """Each message that is not where it was, its new fate, and itself if it is a lesson."""
        ledger, account = self._ledger, self._account
        in_inbox, in_junk = inbox.held(), junk.held()
        unsettled = {entry.key for entry, _ in ledger.pending()}
        self._reopen(junk)
        for uid, entry in junk.entries.items():
            fate = ledger.fate(entry)
            if (
                entry.key not in in_inbox
                and entry.key not in unsettled
                and fate not in ("moved", "junk")
            ):
                # Mail that arrives in Junk was put there by the server's own filter.
                is_old = ledger.last_run and entry.arrived < ledger.last_run - _CLOCK_SLACK
                is_users = fate == "kept" or (fate is None and is_old)
                yield entry, "junk", account.message(uid) if is_users else None
        self._reopen(inbox)
        in_place = in_junk | unsettled
        for uid, entry in inbox.entries.items():
            if entry.key not in in_place and ledger.fate(entry) in ("moved", "junk", "gone"):
                yield entry, "kept", account.message(uid)
        in_place |= in_inbox
        left = {
            e
            for key, (fate, e) in ledger.fates.items()
            if fate in ("moved", "junk") and key not in in_place
        }
        for entry, raw in account.filed(left):
            left.discard(entry)
            yield entry, "kept", raw
        yield from ((entry, "gone", None) for entry in left)

    def _judge(self, inbox: _Listing, junk: _Listing, takes_read_mail: bool) -> None:
        account, ledger, in_junk = self._account, self._ledger, junk.held()
        self._reopen(inbox)
        spared = set(account.search("OR", "FLAGGED", "ANSWERED"))
        read = set() if takes_read_mail else set(account.search("SEEN"))
        for uid, entry in sorted(inbox.entries.items()):
            if ledger.fate(entry):
                continue
            # Read mail that is not new was there before us, or was put there by the user.
            is_new = ledger.last_run and entry.arrived >= ledger.last_run - _CLOCK_SLACK
            is_spared = uid in spared or entry.key in in_junk or (uid in read and not is_new)
            if is_spared:
                ledger.settle(entry, "kept")
            elif raw := account.message(uid):
                (result,) = self._filter.judge([inputs.read(Item("", raw))])
                if result.verdict == "spam":
                    self._move(inbox, uid, "moved")
                else:
                    ledger.settle(entry, "kept")
                action: Action = "moved" if result.verdict == "spam" else "kept"
                self._tell(Event(action, result.subject, result.sender, result.score))
