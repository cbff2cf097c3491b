"""A report in plain words: the verdict, the findings, and what was not checked."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from zjh.escaping import printable
from zjh.fairness.results import (
    ENOUGH_HANDS,
    LEAST_GAMES_TOGETHER,
    NAMED_SCOPES,
    Check,
    Group,
    Listing,
    Pair,
    Rate,
    Result,
    Scope,
    Test,
)
from zjh.fairness.wording.phrases import PHRASES
from zjh.fairness.wording.words import Words, fair_count, percent, shortened

if TYPE_CHECKING:
    from zjh.fairness.report import Report

_JOKER = re.compile("joker|[大小]王", re.I)
_MANY_DEALS = 10
_LONGEST_ODDS = 6  # powers of ten; nobody should trust a model of a log beyond that


class Figures(NamedTuple):
    """A count against a fair one, for a chart."""

    label: str
    ratio: float
    seen: str
    fair: str


class Finding(NamedTuple):
    text: str
    figures: Figures | None = None


def rate_checks(report: Report) -> dict[str, Check[Rate]]:
    """Those that ran, the gravest first."""
    checks = {"peeking": report.peeking, "best_hand": report.best_hand, "meetings": report.meetings}
    return {name: check for name, check in checks.items() if check}


def size(report: Report) -> str:
    say, files = Words(report), report.files
    name = printable(files[0]) if len(files) == 1 else say.count(len(files), "file")
    counts = say.count(report.deals.count, "deal"), say.count(report.hands, "hand")
    return say("{}: {}", name, say.listed(counts))


def headline(report: Report) -> str:
    """The verdict in one sentence."""
    say = Words(report)
    if report.verdict != "flagged":
        return say(PHRASES[report.verdict], say.count(report.hands, "hand"))
    counts = {
        "impossible deal": report.deals.flagged,
        "recorded winner": report.winners.deals.flagged if report.winners else 0,
        "wrong payoff": report.payoffs.deals.flagged if report.payoffs else 0,
    }
    if report.looks_selected and not any(counts.values()) and not report.repeats.flagged:
        return say(
            "Flagged: the log has far too few weak hands, so it can't be used to accuse anyone."
        )
    counts["pair"] = report.pairs.flagged if report.pairs else 0
    counts |= {scope: _flagged_in(report, scope) for scope in NAMED_SCOPES}
    checks = {**rate_checks(report), "frequencies": report.frequencies}
    whole = [name for name, of in checks.items() if of and of.overall and of.overall.flagged]
    whole += ["repeats"] * report.repeats.flagged
    parts = [say.count(count, noun) for noun, count in counts.items() if count]
    return say(
        "Flagged: {}.", say.listed([*parts, *(say(PHRASES[f"flagged {name}"]) for name in whole)])
    )


def coverage(report: Report) -> tuple[str, str]:
    """A sentence on what was checked, and one on what was not."""
    say, left_out = Words(report), not_checked(report)
    records = ("deals", "repeats", "winners", "payoffs")
    checks = (*records, "frequencies", "best_hand", "meetings", "peeking", "pairs", "players")
    checked = [say(PHRASES[f"about {check}"]) for check in checks if check not in left_out]
    if report.frequencies and report.frequencies.groups:
        checked.append(say(PHRASES["about groups"]))
    join = say("; ").join
    return say("Checked: {}.", join(checked)), say("Not checked: {}.", join(left_out.values()))


def not_checked(report: Report) -> dict[str, str]:
    why = {}
    if not report.winners:
        why["winners"] = "no winner column"
    elif not report.winners.deals.count:
        why["winners"] = "no winners"
    if not report.payoffs:
        why["payoffs"] = "no payoff column"
    elif not report.payoffs.deals.count:
        why["payoffs"] = "no payoffs"
    if not report.frequencies:
        checks = ("frequencies", "best_hand", "meetings", "peeking", "pairs", "players")
        why |= dict.fromkeys(checks, "shown" if report.shown_only else "no hands")
    else:
        doubt = "selected" if report.looks_selected else "another deck" * bool(report.never_dealt)
        if not report.best_hand:
            why["best_hand"] = doubt or "no rivals"
        if not report.meetings:
            why["meetings"] = doubt or why.get("best_hand", "no strong hands")
        if not report.peeking:
            why["peeking"] = "all seen" if report.games else "no actions"
        if not report.pairs:
            why["pairs"] = "no company" if report.games else "no actions"
        if not report.frequencies.players:
            why["players"] = doubt or ("shown" if report.face_down else "no names")
        why |= {f"{scope}s": f"unfit {scope}" for scope in report.unfit_scopes}
    why["ever"] = "ever"
    say = Words(report)
    reasons = {of: say(PHRASES[f"why {key}"], LEAST_GAMES_TOGETHER) for of, key in why.items()}
    return {
        of: say("{} ({})", say(PHRASES[f"about {of}"]), reason) for of, reason in reasons.items()
    }


def findings(report: Report) -> list[Finding]:
    say = Words(report)
    found = [Finding(say(" ").join(parts)) for parts in _findings_in_records(say, report)]
    found += [_pair_finding(say, pair) for pair in flagged_pairs(report)]
    crooked = any(c and c.flagged for c in (report.best_hand, report.meetings, report.frequencies))
    at_second_hand = report.peeking is not None and not report.peeking.direct
    for name, check in rate_checks(report).items():
        rates = _flagged(check, whole_first=name == "meetings")
        if name == "peeking":  # beside a name, "a player" would read as a second cheat
            rates = [rate for rate in rates if rate.scope != "all"] or rates
        for rate in rates:
            sentences = [_rate_sentence(say, name, rate), _luck(say, rate.p)]
            if name == "peeking" and at_second_hand and rate.scope != "all":
                sentences.insert(1, say(PHRASES["found at second hand"]))
            if name == "peeking" and crooked:
                sentences.append(say("The deal itself is flagged, which could also explain it."))
            found.append(Finding(say(" ").join(sentences), figures(say, name, rate)))
    if (frequencies := report.frequencies) and (overall := frequencies.overall):
        if report.looks_selected:
            weak = overall.of("category")[0]
            shares = _shares(weak.observed, weak.expected, overall.hands)
            finding = _frequency_finding(say, overall, weak)
            found.append(finding._replace(text=say(PHRASES["found selected"], **shares)))
        elif report.never_dealt:
            absent = say.listed(report.never_dealt)
            found.append(Finding(say(PHRASES["found another deck"], absent, say.option("ranking"))))
        else:
            groups = _flagged(frequencies, whole_first=False)
            found += [_frequency_finding(say, group, group.most_unusual) for group in groups]
    return found


def _findings_in_records(say: Words, report: Report) -> Iterator[list[str]]:
    """The sentences of each finding that names deals."""

    def share(key: str, deals: Listing[Any]) -> str:
        return say(PHRASES[key], f"{deals.flagged:,}", say.count(deals.count, "deal"))

    if (deals := report.deals).flagged:
        sentences = [share("found impossible", deals)]
        if not report.games and any(_JOKER.search(deal.message) for deal in deals.listed):
            sentences.append(
                say("If the room plays with jokers, name its deck with {}.", say.option("ranking"))
            )
        elif deals.flagged > max(deals.count / 2, _MANY_DEALS):
            sentences.append(say(PHRASES["found mostly impossible"]))
        yield sentences
    if (winners := report.winners) and winners.deals.flagged:
        sentences = [share("found winners", winners.deals)]
        if not winners.knows_folds:
            sentences.append(say(PHRASES["found folds unknown"], say.option("folded_column")))
        if count := winners.beaten_by_a_fold:
            sentences.append(say(PHRASES["found beaten by a fold"], say.count(count, "deal")))
        yield sentences
    if report.payoffs and (deals_paid := report.payoffs.deals).flagged:
        is_replayed = deals_paid.listed[0].replay is not None
        yield [share("found payoffs replayed" if is_replayed else "found payoffs", deals_paid)]
    if (repeats := report.repeats).flagged:
        counts = {
            "observed": say.count(repeats.observed, "deal"),
            "expected": fair_count(repeats.expected),
        }
        yield [
            say(PHRASES["found repeats"], option=say.option("deal_column"), **counts),
            _luck(say, repeats.p),
        ]


def flagged_pairs(report: Report) -> list[Pair]:
    return [pair for pair in report.pairs.listed if pair.flagged] if report.pairs else []


def _pair_finding(say: Words, pair: Pair) -> Finding:
    first, second = map(shortened, pair.players)
    who, kind = say("“{}” and “{}”", first, second), say(PHRASES[f"kind {pair.kind}"])
    seen = {
        **_counts(pair.observed, pair.expected, pair.trials),
        "habit": say(PHRASES[f"habit {pair.subject}"]),
        "together": f"{pair.together:,}",
        "chips": f"{pair.chips:,}",
    }
    if pair.kind == "dumping":
        habit = say(PHRASES["found habit of one"], first=first, second=second, **seen)
    else:
        habit = say(PHRASES["found habit of two"], **seen)
    review = say(PHRASES["found review"], say.listed(map(str, pair.games)))
    lead = say("Players {who} play in a way that looks like {kind}.", who=who, kind=kind)
    ratio = pair.observed / pair.expected if pair.expected else math.inf
    shown = Figures(say("{}: {}", who, kind), ratio, seen["seen"], seen["fair"])
    return Finding(say(" ").join([lead, habit, _luck(say, pair.p), review]), shown)


def figures(say: Words, check: str, rate: Rate) -> Figures:
    label = say("{}: {}", say.who(rate), say.event(check, rate))
    shares = _shares(rate.observed, rate.expected, rate.trials)
    return Figures(label, rate.observed / rate.expected if rate.observed else 0, **shares)


def notes(report: Report) -> Iterator[str]:
    say = Words(report)
    if (repeats := report.repeats).copied_records:
        records = say.count(repeats.copied_records, "record")
        yield say(PHRASES["note copies"], say.count(repeats.copies, "deal"), records)
    if report.face_down:
        yield say(PHRASES["note face down"], say.count(report.face_down, "hand"))
    if report.winners and report.winners.beaten_by_a_fold and not report.winners.deals.flagged:
        yield say(
            PHRASES["found beaten by a fold"], say.count(report.winners.beaten_by_a_fold, "deal")
        )
    if report.winners and not report.winners.deals.count:
        yield say("No winner was checked: no deal has both a winner and two hands.")
    for kind in ("void", "unfinished"):
        if count := report.games.get(kind):
            yield say(PHRASES[f"note {kind}"], say.count(count, f"{kind} game"))
    if report.shown_only:
        yield say("Frequencies were not tested: a log of shown hands only is biased.")
        return
    listings = report.frequencies.scopes.values() if report.frequencies else ()
    if not listings or any(group.hands < ENOUGH_HANDS for of in listings for group in of.listed):
        yield say(PHRASES["note small"], f"{ENOUGH_HANDS:,}")
    if not report.games:
        if report.seats_by_position and _flagged_in(report, "seat"):
            yield say(PHRASES["note positions"])
        yield say(PHRASES["note every hand"])


def key_to_p(report: Report) -> str:
    checks = [report.frequencies, report.pairs, *rate_checks(report).values()]
    tests = sum(check.tests for check in checks if check)
    return Words(report)(PHRASES["key p"], f"{tests:,}", f"{report.alpha:g}", percent(report.alpha))


def _flagged(check: Check[Result], *, whole_first: bool) -> list[Result]:
    scopes: tuple[Scope, ...] = ("all", *NAMED_SCOPES) if whole_first else (*NAMED_SCOPES, "all")
    listings = [check.scopes[scope] for scope in scopes if scope in check.scopes]
    return [entry for listing in listings for entry in listing.listed if entry.flagged]


def flagged_names(report: Report, scope: Scope) -> set[str]:
    """Those listed as flagged by any check, alone or in a pair."""
    pairs = flagged_pairs(report) if scope == "player" else []
    return _flagged_alone(report, scope).union(*(pair.players for pair in pairs))


def _flagged_alone(report: Report, scope: Scope) -> set[str]:
    return {entry.name for of in _listings(report, scope) for entry in of.listed if entry.flagged}


def _listings(report: Report, scope: Scope) -> list[Listing[Any]]:
    checks = [report.frequencies, *rate_checks(report).values()]
    return [check.scopes[scope] for check in checks if check and scope in check.scopes]


def _flagged_in(report: Report, scope: Scope) -> int:
    """How many are flagged by any check. Past the lists' limit, at least so many."""
    counts = [listing.flagged for listing in _listings(report, scope)]
    return max([len(_flagged_alone(report, scope)), *counts])


def _rate_sentence(say: Words, check: str, rate: Rate) -> str:
    key, who, subject = f"found {check}", say.who(rate), ""
    if check == "peeking":
        who, subject = say("A player") if rate.scope == "all" else who, say(PHRASES[rate.subject])
    elif check == "meetings":
        key += " all" * (rate.scope == "all")
        subject = say("a {} or better", say.named_category(rate.subject))
    more = percent(rate.observed / rate.expected - 1) if rate.expected else "∞"
    counts = _counts(rate.observed, rate.expected, rate.trials)
    return say(PHRASES[key], who=who, subject=subject, more=more, **counts)


def _frequency_finding(say: Words, group: Group, test: Test) -> Finding:
    who, subject = say.who(group), say.subject(test)
    counts = _counts(test.observed, test.expected, group.hands)
    label, ratio = say("{}: {}", who, subject), test.observed / test.expected
    shown = Figures(label, ratio, counts["observed"], counts["expected"])
    if test.check == "category":
        key, subject = (
            "found category",
            say(PHRASES["only" if test.subject == "high_card" else "a category"], subject),
        )
        shown = shown._replace(seen=counts["seen"], fair=counts["fair"])
    elif test.check == "spread":
        key = "found uneven" if ratio > 1 else "found even"
    else:
        key = "found card"
    sentences = [say(PHRASES[key], who=who, subject=subject, **counts), _luck(say, test.p)]
    if (
        test.check == "category"
        and group.scope != "all"
        and (ratio > 1) == (test.subject == "high_card")
    ):
        sentences.insert(1, say("That is to their cost."))
    return Finding(say(" ").join(sentences), shown)


def _shares(observed: float, expected: float, trials: int) -> dict[str, str]:
    return {"seen": percent(observed / trials), "fair": percent(expected / trials)}


def _counts(observed: float, expected: float, trials: int) -> dict[str, str]:
    return {
        **_shares(observed, expected, trials),
        "trials": f"{trials:,}",
        "observed": f"{observed:,.0f}",
        "expected": fair_count(expected),
    }


def _luck(say: Words, p: float) -> str:
    """The odds, rounded down to one figure."""
    odds = 1 / max(p, 10**-_LONGEST_ODDS)
    unit = 10 ** math.floor(math.log10(odds))
    return say("Luck does that in at most 1 fair log in {}.", f"{int(odds // unit * unit):,}")
