"""Messages scanned per CPU-second, by spamward and by other filters."""

from collections import defaultdict
from statistics import median
from typing import NamedTuple

from benchmarks.corpora import Corpus
from benchmarks.peers import Peer
from benchmarks.product import Spamward
from benchmarks.tables import print_note, print_table

FAST_PEER = "bogofilter"
# rspamd and SpamAssassin use their Bayes classifiers only after 200 spam and 200 ham.
SLOW_PEER_LESSONS = 600
HEADER = ("filter", "messages", "runs", "per CPU-second", "range", "spamward is faster by")


class Race(NamedTuple):
    """spamward's shipped model against peers that learn from `training`."""

    spamward: Spamward
    peers: list[Peer]
    training: Corpus
    runs: int
    sample: int  # how many messages the slow peers score

    def report(self, title: str, mail: Corpus) -> None:
        timings = self._timings(mail)
        rates = {key: [key[1] / cpu_s for cpu_s in times] for key, times in timings.items()}
        own = median(next(iter(rates.values())))
        rows = [
            (
                name,
                f"{count:,}",
                len(each),
                f"{median(each):,.0f}",
                f"{min(each):,.0f}-{max(each):,.0f}",
                f"{own / median(each):,.2f}x",
            )
            for (name, count), each in rates.items()
        ]
        size = sum(file.stat().st_size for file in mail.files())
        print_table(f"`scan --json`: {title}, {size / 1e6:.1f} MB", HEADER, rows)

    def explain(self) -> None:
        print_note(
            "CPU time is user plus system, and each figure is a median. spamward's covers its "
            "whole process, start-up and workers included; a peer's covers scoring alone. "
            f"{FAST_PEER} learns the SpamAssassin corpus and takes turns with spamward. The slower "
            f"peers learn {SLOW_PEER_LESSONS} of its messages and score an even sample once."
        )

    def _timings(self, mail: Corpus) -> dict[tuple[str, int], list[float]]:
        """The CPU-seconds of each run, by filter and number of messages, with spamward first."""
        timings = defaultdict(list)

        def time_peer(peer: Peer, training: Corpus, scored: Corpus) -> None:
            result = peer.run(training, scored)
            timings[result.version, len(result.scores)].append(result.cpu_s)

        fast = [peer for peer in self.peers if peer.name == FAST_PEER]
        self.spamward.each("scan", mail)  # fills the caches of files and bytecode
        for _ in range(self.runs):
            for flags in ((), ("--workers", "1")):
                results, cost = self.spamward.each("scan", mail, *flags)
                timings[" ".join(("spamward", *flags)), len(results)].append(cost.cpu_s)
            for peer in fast:
                time_peer(peer, self.training, mail)
        for peer in self.peers:
            if peer not in fast:
                time_peer(peer, self.training.balanced(SLOW_PEER_LESSONS), mail.sample(self.sample))
        return timings
