"""`zjh verify`, and text that is no receipt."""

import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from seal_helpers import NAMES, dealt_without_ann, folded

import zjh
from zjh.cli import main


@pytest.fixture
def run(tmp_path, capsys):
    def run(receipt, seal, *options, encoding="utf-8"):
        for name, value in {"receipt": receipt, "seal": seal}.items():
            (tmp_path / name).write_text(json.dumps(value, ensure_ascii=False, indent=2), encoding)
        files = [str(tmp_path / "receipt"), "--seal", str(tmp_path / "seal")]
        if "--seed" not in options:
            options += ("--seed", receipt.get("seeds", ["0" * 64])[0])
        return main(["verify", *files, *options]), *capsys.readouterr()

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_true_receipt(run, encoding):
    _, game, seal, seeds = folded()
    status, out, err = run(game.receipt(2), seal, "--seed", seeds["张三"], encoding=encoding)
    assert (status, err) == (0, "")
    assert out.splitlines() == [
        "The receipt matches seal 1, for game 1.",
        "  seat 0, 'ann': not opened",
        "  seat 1, 7: not opened",
        f"  seat 2, '张三': {game.all_hands()[2]}",
        "Dealt by the seeds of 'ann', 7, '张三'.",
        "Your seed took part.",
        "Not proved: that the server kept the cards secret, or paid out rightly.",
    ]


def test_a_deal_that_left_a_seed_out_is_refused_with_the_reason(run):
    _, game, seal, seeds = dealt_without_ann()
    status, out, err = run(game.receipt(1), seal, "--seed", seeds[7])
    assert (status, out) == (1, "")
    assert "without the seeds of ['ann'], so it proves nothing" in err
    assert "有种子没有参与" in run(game.receipt(1), seal, "--seed", seeds[7], "--lang", "zh")[2]


def test_another_seats_receipt_is_refused(run):
    _, game, seal, _ = folded()
    assert "your own hand, in seat 0 ('ann'), closed" in run(game.receipt(1), seal)[2]
    assert "没有公开你自己的牌" in run(game.receipt(1), seal, "--lang", "zh")[2]


def test_a_changed_rule_is_named(run):
    _, game, seal, _ = folded()
    receipt = game.receipt(0)
    assert json.loads(run(receipt, seal, "--json")[1]) == {
        "valid": True,
        "players": list(NAMES),
        "hands": [game.view(0).to_dict()["seats"][0]["hand"], None, None],
        "seeded": list(NAMES),
        "without": [],
    }
    receipt["seal"]["rules"]["ranking"]["a23"] = "highest"
    message = "'rules.ranking.a23' is 'highest' in the receipt, but was sealed as 'lowest'"
    assert run(receipt, seal) == (1, "", f"zjh: not valid: {message}\n")
    assert "规则与封牌记录不符" in run(receipt, seal, "--lang", "zh")[2]
    status, out, _ = run(receipt, seal, "--json")
    assert (status, json.loads(out)) == (1, {"valid": False, "code": "rules", "message": message})


def test_files_the_wrong_way_round(run):
    _, game, seal, _ = folded()
    assert """expected "format": "zjh-seal", not 'zjh-receipt'""" in run(seal, game.receipt(0))[2]


def test_a_name_cannot_write_to_the_terminal(run):
    _, game, seal, _ = folded(["\x1b[2J\nYour seed took part.", "bo"])
    out = run(game.receipt(0), seal)[1]
    assert "\x1b" not in out
    assert out.splitlines().count("Your seed took part.") == 1


def test_standard_input(tmp_path):
    _, game, seal, seeds = folded()
    (tmp_path / "seal").write_text(json.dumps(seal))
    command = [sys.executable, "-m", "zjh", "verify", "-", "--seal", tmp_path / "seal"]
    command += ["--seed", seeds["ann"]]
    out = subprocess.check_output(command, input=json.dumps(game.receipt(0)).encode())
    assert out.startswith(b"The receipt matches")


@pytest.mark.parametrize(
    "arguments",
    [
        ["r", "--seal", "s"],
        ["-", "--seal", "-", "--seed", "0" * 64],
        ["r", "--seal", "s", "--seed", "abc"],
    ],
)
def test_usage_errors(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(["verify", *arguments])


@pytest.mark.parametrize(
    ("receipt", "words"),
    [
        ("", "empty"),
        (b"\xff\xfe\xfd", "not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        (" " * 2**20 + "{}", "larger than the limit of 1,048,576"),
        ('{"format": "zjh-receipt", "format": "zjh-receipt"}', "given twice"),
        ('{"format": "zjh-receipt", "version": 2}', "reads version 1, not 2"),
        ('{"format": "zjh-receipt", "version": 1}', '"seal" is missing'),
        (None, "zjh-receipt"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_text_that_is_no_receipt(receipt, words):
    with pytest.raises(zjh.VerificationError, match=f"^receipt: .*{words}") as caught:
        zjh.verify(receipt, seal=folded().seal, seed=bytes(32))
    assert caught.value.code == "malformed"


@pytest.mark.parametrize(
    "value",
    [float("nan"), 1e300, 1e-7, 10**5000, "\ud800", {"é": 1}, b"", "x" * 2**16, [0] * 10**6],
    ids=range(9),
)
def test_values_that_a_seal_cannot_hold(value):
    _, game, seal, _ = folded()
    receipt = game.receipt(0)
    receipt["seal"]["rules"]["ante"] = value
    with pytest.raises(zjh.VerificationError) as caught:
        zjh.verify(receipt, seal=seal, seed=bytes(32))
    assert caught.value.code == "malformed"


def test_the_fuzz_harness_on_its_seeds_and_their_mutants(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "fuzz")
    harness = import_module("receipts")
    for data in harness.SEEDS:
        assert harness.check(data)
        for number in range(100):
            harness.check(harness.mutate(data, number) or data[:-number])
