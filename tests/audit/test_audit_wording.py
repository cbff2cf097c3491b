"""The report as somebody reads it who was only forwarded the text or the chart."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from simulated_games import games
from simulated_logs import arranged, audit, best_at_the_table, fair

import zjh
from zjh.fairness.wording import chart
from zjh.fairness.wording.fonts import Fonts
from zjh.fairness.wording.words import percent

NAMES = np.tile(np.array(["甲", "乙", "高进", "丙", "丁"], dtype=object), (3_000, 1))


def rigged(**settings):
    return audit(best_at_the_table(np.random.default_rng(1), 3_000, 5, 0.1), NAMES, **settings)


def chart_of(report, folder):
    report.plot(folder / "chart.svg")
    return re.findall("<!-- (.*) -->", Path(folder / "chart.svg").read_text(encoding="utf-8"))


def test_the_report_leads_with_the_findings():
    report = rigged()
    rate = report.best_hand.players.listed[0]
    first, second, *_, last = str(report).splitlines()
    assert first == last == "Flagged: 1 player, 1 seat."
    assert "p is corrected for all" in str(report)
    assert (
        f"“高进” held the best hand in {round(rate.observed / 30, 1):g}% of deals; fair is 20%."
        in second
    )
    assert second == f"  • {report.to_dict()['findings'][0]}"


def test_whoever_is_flagged_is_nowhere_called_clear():
    report = audit(best_at_the_table(np.random.default_rng(2), 3_000, 5, 0.05), NAMES)
    assert (report.best_hand.players.flagged, report.frequencies.players.flagged) == (1, 0)
    assert not any("高进" in line and "clear" in line for line in str(report).splitlines())


def test_named_peekers_are_not_followed_by_an_unnamed_one():
    report = zjh.audit(games(1, 1000, peekers={"ann", "bo"}))
    assert report.peeking.overall.flagged
    assert report.findings[0].startswith(("Player “ann”", "Player “bo”"))
    assert not any(finding.startswith("A player") for finding in report.findings)


def test_too_little_data_does_not_read_as_too_few_of_a_card():
    rows = [line for line in str(zjh.audit(games(1, 20))).splitlines() if "too few" in line]
    assert rows
    assert all(row.rstrip().endswith("too few hands") for row in rows)


def test_clear_says_what_was_not_checked(tmp_path):
    report = audit(fair(np.random.default_rng(1), 1_000, 5))
    left_out = ["winners", "payoffs", "peeking", "pairs", "players", "ever"]
    assert list(report.to_dict()["not_checked"]) == left_out
    last = str(report).splitlines()[-1]
    assert last.startswith("Clear: nothing is flagged. Not checked: recorded winners")
    assert all(phrase in last for phrase in report.not_checked.values())
    assert any(text.startswith("Not checked: ") for text in chart_of(report, tmp_path))


def test_shown_hands_leave_every_statistical_check_undone():
    report = audit(fair(np.random.default_rng(1), 10, 5), shown_only=True)
    assert {"frequencies", "best_hand", "meetings", "peeking"} <= set(report.not_checked)


@pytest.mark.parametrize(
    "report",
    [
        lambda lang: rigged(lang=lang),
        lambda lang: audit(arranged(np.random.default_rng(1), 3_000, 5, more=1), NAMES, lang=lang),
        lambda lang: audit(fair(np.random.default_rng(1), 500, 16).reshape(-1, 4, 3), lang=lang),
        lambda lang: zjh.audit(games(1, 700, peekers={"bo"}, leaving=0.02), lang=lang),
    ],
)
def test_chinese_has_the_same_figures_and_no_english(report):
    english, chinese = report("en"), report("zh")
    assert english.verdict == "flagged"
    for one, other in zip(english.findings, chinese.findings, strict=True):
        assert set(re.findall(r"\d[\d,.]*\d", one)) == set(re.findall(r"\d[\d,.]*\d", other))
    words = set(re.findall("[a-z]{4,}", str(chinese)))
    assert words <= {"simulated", "games", "shown", "only"}
    assert json.dumps(english.to_dict()["best_hand"]) == json.dumps(chinese.to_dict()["best_hand"])


@pytest.mark.filterwarnings("error:Glyph")
def test_the_chart_leads_with_whoever_was_flagged(tmp_path):
    names = np.where(NAMES == "高进", "ace", "other").astype(object)
    texts = chart_of(
        audit(best_at_the_table(np.random.default_rng(1), 3_000, 5, 0.1), names), tmp_path
    )
    assert texts[0] == "Flagged: 1 player, 1 seat."
    assert texts.index("Player “ace”: best hand") < texts.index("All hands: categories")


@pytest.mark.filterwarnings("error:Glyph")
def test_without_a_chinese_font_the_chart_is_in_english(tmp_path, monkeypatch, caplog):
    def no_chinese(text):
        return Fonts(["DejaVu Sans"], {c for c in text if c >= "\u3000"})

    monkeypatch.setattr(chart, "fonts_for", no_chinese)
    texts = chart_of(rigged(lang="zh"), tmp_path)
    assert r"Player “\u9ad8\u8fdb”: best hand" in texts
    assert "no font" in caplog.text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("deck", [{"jokers": 1}, {"lowest_rank": "T", "wild_ranks": "TJQK"}])
def test_a_chart_of_another_deck(tmp_path, deck):
    ranking = zjh.Ranking(**deck)
    texts = chart_of(
        audit(fair(np.random.default_rng(1), 50, 2, ranking), ranking=ranking), tmp_path
    )
    assert ("joker" in texts, "9" in texts) == ("jokers" in deck,) * 2


def test_percentages():
    shown = [percent(share) for share in (0, 0.000123, 0.00451, 0.2, 0.2391, 1, 12.5)]
    assert shown == ["0%", "0.012%", "0.45%", "20%", "23.9%", "100%", "1,250%"]
