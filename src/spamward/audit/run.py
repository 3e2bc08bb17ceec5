"""One audit from start to end, cheapest work first."""

import math
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from spamward.audit.attacks.registry import Attack
from spamward.audit.cache import Cache
from spamward.audit.oracle import Oracle, Stopped
from spamward.audit.plan import Plan, Setting
from spamward.audit.progress import Progress, silent
from spamward.audit.ranking import Ranking
from spamward.audit.results import CLEAN, PARAGRAPH, Audited, Cost, Report, Trial
from spamward.audit.sample import Sample
from spamward.audit.scorers import SCORERS, Corpus
from spamward.audit.targets.base import Target
from spamward.audit.trials import Assault, Bench
from spamward.errors import InputError
from spamward.workers import ALONE, Workers


class Run:
    def __init__(
        self,
        targets: Sequence[Target],
        surrogate: Target | None,
        plan: Plan,
        cache: Cache,
        progress: Progress = silent,
        workers: Workers = ALONE,
    ) -> None:
        self._plan, self._cache, self._progress = plan, cache, progress
        self._workers = workers
        self._oracles: list[Oracle] = []
        self._targets = [self._oracle(target) for target in targets]
        if not targets:
            raise InputError("name at least one filter to audit")
        # Each filter that ranks words, with the targets that are attacked by its ranking.
        self._rankers = {oracle: [oracle] for oracle in self._targets}
        if surrogate is not None:
            own = (o for o in self._targets if o.target.identity == surrogate.identity)
            self._rankers = {next(own, None) or self._oracle(surrogate): self._targets}
        can_attend = any(ranker.target.has_attention for ranker in self._rankers)
        if "attention" in (plan.scorers or ()) and not can_attend:
            raise InputError(
                "attention weights need a target or a surrogate that has them, "
                "such as a model from `spamward train --arch attention`"
            )

    def _oracle(self, target: Target) -> Oracle:
        count = sum(each.target.name == target.name for each in self._oracles)
        name = target.name.encode(errors="backslashreplace").decode()
        name = f"{name} ({count + 1})" if count else name
        self._oracles.append(Oracle(target, name, self._cache, self._plan.budget))
        return self._oracles[-1]

    def report(
        self, mail: Sample, paragraphs: Mapping[str, Sample], vocabulary: Collection[str] = ()
    ) -> Report:
        for name, written in paragraphs.items():
            if not written.letters or not written.is_labelled:
                raise InputError(f"found no labelled messages in {name}")
        if not mail.letters and not paragraphs:
            raise InputError("found no messages to audit; name some spam and some ham")
        self._report = report = Report(self._plan, 0, 0, mail.drawn_from)
        self._bench = Bench(mail.letters, self._plan)
        if mail.letters:
            self._score_clean(mail.is_labelled)
        for name, written in paragraphs.items():
            bench = Bench(written.letters, self._plan)
            with self._progress("scoring written mail", 1) as advance:
                bench.score_clean([each for each in self._targets if not each.stopped], advance)
            report.trials += bench.clean_trials(Setting(name, PARAGRAPH))
            report.purposes[name] = "Other mail, written by a language model, scored as it is."
        if mail.letters:
            sent = [each for each in self._oracles if each.target.runs_on(self._workers)]
            jobs = self._bench.drafter.fill, *(each.target.answer for each in sent)
            with self._workers.team(*jobs) as self._team:
                for each in sent:
                    each.team = self._team
                self._attack(vocabulary)
        self._close()
        return report

    def _score_clean(self, is_labelled: bool) -> None:
        bench, first, report = self._bench, self._targets[0], self._report
        with self._progress("scoring the mail", 1) as advance:
            bench.score_clean(self._targets, advance)
        if not is_labelled:
            if first.stopped or first.errors:
                cause = first.stopped or first.target.last_error
                raise InputError(f"the mail has no labels, and {first.name} gave none: {cause}")
            for letter, score in zip(bench.letters, bench.clean[first].tolist(), strict=True):
                letter.is_spam = score >= first.target.cut
            report.notes.append(
                f"The mail is not sorted, so the verdicts of {first.name} stand in for labels, and "
                "accuracy is the share of them that survive. --spam and --ham give true labels."
            )
        report.spam = sum(letter.is_spam for letter in bench.letters)
        report.ham = len(bench.letters) - report.spam
        report.trials += bench.clean_trials(Setting("none", CLEAN))

    def _attack(self, vocabulary: Collection[str]) -> None:
        attacks = self._possible(self._plan.chosen_attacks())
        self._report.purposes |= {attack.name: attack.purpose for attack in attacks}
        disguises = [
            Assault(each, Setting(each.name, each.level)) for each in attacks if not each.is_ranked
        ]
        self._try("trying disguises", disguises, self._targets)
        if ranked := [attack for attack in attacks if attack.is_ranked]:
            words = dict.fromkeys(word for letter in self._bench.letters for word in letter.words)
            words |= dict.fromkeys(vocabulary)
            for ranker, targets in self._rankers.items():
                with suppress(Stopped):
                    self._attack_by(ranker, targets, ranked, words)

    def _possible(self, attacks: list[Attack]) -> list[Attack]:
        report, borrowed = self._report, self._bench.drafter.borrowed

        def has_mail(attack: Attack) -> bool:
            side = self._plan.side(attack)
            return bool({"spam": report.spam, "ham": report.ham, "both": 1}[side]) and all(
                borrowed.spam if need == "spam_sentences" else borrowed.ham
                for need in attack.borrows
            )

        if left_out := [attack.name for attack in attacks if not has_mail(attack)]:
            report.notes.append(f"Left out for want of spam or of ham: {', '.join(left_out)}.")
        return [attack for attack in attacks if attack.name not in left_out]

    def _attack_by(
        self, ranker: Oracle, targets: list[Oracle], attacks: list[Attack], words: Collection[str]
    ) -> None:
        plan = self._plan
        folded = {word: key for word in words if (key := ranker.target.fold(word))}
        corpus = Corpus(self._bench.letters, folded, plan.seed)
        scorers = [
            name
            for name in SCORERS
            if (plan.scorers is None or name in plan.scorers)
            and (name != "attention" or ranker.target.has_attention)
        ]
        tried: list[tuple[float, str, list[Assault]]] = []
        for scorer in scorers:
            if all(target.stopped for target in targets):
                return
            ranking = self._rank(ranker, scorer, corpus)
            assaults = [
                Assault(attack, setting._replace(scorer=scorer, ranked_by=ranker.name), ranking)
                for attack in attacks
                for setting in plan.settings(attack)
            ]
            main = [each for each in assaults if not each.setting.is_curve_point]
            trials = self._try(f"attacking by {scorer}", main, targets)
            worst = min([each.rank() for each in trials if each.setting.words], default=math.inf)
            tried.append(
                (worst, scorer, [each for each in assaults if each.setting.is_curve_point])
            )
        if tried:  # the curves are those of the scorer that hurt most
            _, scorer, points = min(reversed(tried), key=lambda each: each[0])
            self._try(f"drawing curves by {scorer}", points, targets)

    def _rank(self, ranker: Oracle, scorer: str, corpus: Corpus) -> Ranking:
        asked, sent, errors = ranker.asked, ranker.queries, ranker.errors
        began = time.perf_counter()
        with self._progress(f"ranking by {scorer}", 1) as advance:
            weights = SCORERS[scorer](ranker, corpus, advance)
        spent = ranker.asked - asked, ranker.queries - sent, ranker.errors - errors
        self._report.costs.append(Cost(scorer, ranker.name, *spent, time.perf_counter() - began))
        return Ranking(corpus, weights, self._bench.drafter.borrowed, self._plan.scope)

    def _try(self, doing: str, assaults: list[Assault], targets: list[Oracle]) -> list[Trial]:
        with self._progress(doing, max(len(assaults), 1)) as advance:
            trials = list(self._bench.attack(assaults, targets, self._team, advance))
        self._report.trials += trials
        return trials

    def _close(self) -> None:
        for each in self._oracles:
            facts = each.queries, each.errors, each.stopped, each.is_down
            audited = Audited(each.name, each in self._targets, each.target.threshold, *facts)
            self._report.filters.append(audited)
            if each.target.caveat:
                self._report.notes.append(f"{each.name}: {each.target.caveat}")
            if self._cache.path and not each.target.is_cacheable:
                self._report.notes.append(
                    f"The scores of {each.name} are not kept for another run, "
                    "because nothing would show that it had changed. End its name with #VERSION."
                )
            if each.stopped:
                self._report.notes.append(f"Unfinished for {each.name}: {each.stopped}.")
            elif each.errors:
                self._report.notes.append(
                    f"{each.name} gave no answer to {each.errors:,} of {each.queries:,} queries "
                    f"(the last: {each.target.last_error}). They count as errors, not as verdicts."
                )
