"""`train`, `exploit`, a bot's file, and the commands that use them."""

import _thread
import io
import json
import random
import re
import threading
import zlib
from pathlib import Path

import numpy as np
import pytest

import zjh
from random_rooms import random_rules, random_stacks
from zjh.cli import main

YIMU, STACKS = zjh.Rules.preset("yimu"), [1000] * 3
STORED = Path(__file__).with_name("saved") / "yimu-v1.bot"


def saved(bot, folder):
    bot.save(folder / "room.bot")
    return (folder / "room.bot").read_bytes()


def test_iterations_with_a_seed_repeat(tmp_path):
    first, again, other = (
        saved(zjh.train(YIMU, STACKS, iterations=10, seed=seed), tmp_path) for seed in (1, 1, 2)
    )
    assert first == again != other != saved(zjh.Bot(YIMU), tmp_path)
    assert saved(zjh.Bot.load(STORED), tmp_path).endswith(STORED.read_bytes()[-9999:-4], 0, -4)
    found = [
        zjh.exploit(zjh.Bot(YIMU), YIMU, STACKS, iterations=5, games=900, seed=1) for _ in "ab"
    ]
    assert found[0] == found[1] and found[0].stderr > 0


def test_any_room_can_be_learned_and_attacked():
    rng = random.Random(0)
    for _ in range(30):
        rules = random_rules(rng)
        stacks = random_stacks(rules, rng)
        bot = zjh.train(rules, stacks, iterations=4, seed=1)
        assert np.isfinite(bot._weights).all()
        assert np.isfinite(zjh.exploit(bot, rules, stacks, iterations=2, games=50, seed=1).gain)


@pytest.mark.parametrize(
    "learn", [zjh.train, lambda *room, **options: zjh.exploit(zjh.Bot(YIMU), *room, **options)]
)
def test_ctrl_c_stops_it_and_bad_arguments_are_named(learn):
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        learn(YIMU, STACKS, seconds=100)
    for options, words in [
        ({"seconds": 1, "iterations": 1}, "not both"),
        ({"seconds": 0}, "seconds must be above 0"),
        ({"seconds": float("nan")}, "not nan"),
        ({"seconds": "1"}, "seconds must be a number"),
        ({"iterations": 0}, "iterations"),
        ({"seed": -1}, "seed"),
    ]:
        with pytest.raises((zjh.RulesError, TypeError), match=words):
            learn(YIMU, STACKS, **options)
    with pytest.raises(zjh.RulesError, match="could overflow"):
        learn(YIMU, [10**20] * 2)


def test_exploit_refuses_what_it_cannot_see_into():
    class Folder(zjh.Bot):
        def __call__(self, view, events):
            return {"kind": "fold"}

    for player in (zjh.Style(), Folder(YIMU)):
        with pytest.raises(TypeError, match="needs a Bot that plays by its network"):
            zjh.exploit(player, YIMU, STACKS)


def test_a_stored_file_plays_as_it_did():
    """A change to the network's inputs or choices fails here, and needs a new version."""
    bot = zjh.Bot.load(STORED)
    assert bot.rules == YIMU
    for case in json.loads(STORED.with_suffix(".json").read_text()):
        game = zjh.Game(
            zjh.Rules.preset("yimu", **case["rules"]), case["stacks"], 0, hands=case["hands"]
        )
        player = bot.with_rules(game.rules)
        for chances, message in case["turns"]:
            given = player.probabilities(game.view(game.actor), game.events(game.actor))
            assert list(given.values()) == pytest.approx(chances, abs=2e-3)
            game.apply(game.actor, message)


def resealed(data):
    return data[:-4] + zlib.crc32(data[:-4]).to_bytes(4, "little")


DAMAGE = {
    "empty": (lambda data: b"", "not a bot's file"),
    "a pickle": (lambda data: b"\x80\x04N.", "not a bot's file"),
    "cut in the header": (lambda data: data[:40], "damaged"),
    "cut in the weights": (lambda data: data[:-1000], "damaged"),
    "longer": (lambda data: data * 5, "damaged"),
    "one bit": (lambda data: data[:9000] + bytes([data[9000] ^ 1]) + data[9001:], "damaged"),
    "no number": (lambda data: resealed(data[:-8] + b"\xff" * 8), "damaged"),
    "newer": (lambda data: data.replace(b'"version": 1', b'"version": 2'), "version 2; upgrade"),
    "bad rules": (lambda data: resealed(data.replace(b'"ante": 10', b'"ante": -1')), "ante"),
}


@pytest.mark.parametrize(("damage", "words"), DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_file_is_named(tmp_path, damage, words):
    (path := tmp_path / "room.bot").write_bytes(damage(STORED.read_bytes()))
    with pytest.raises(zjh.FileFormatError, match=rf"room\.bot: .*{words}"):
        zjh.Bot.load(path)


def test_a_file_is_refused_for_another_ranking():
    bot, classic = zjh.Bot.load(STORED), zjh.Rules()
    game = zjh.Game(classic, STACKS)
    for use in (
        lambda: bot.with_rules(classic),
        lambda: bot(game.view(game.actor), game.events(game.actor)),
        lambda: bot.act(zjh.VectorEnv(classic, STACKS, 2)),
        lambda: zjh.simulate(classic, [bot] * 3, STACKS),
        lambda: zjh.exploit(bot, classic, STACKS),
    ):
        with pytest.raises(zjh.RulesError, match="trained for another ranking, whose"):
            use()
    assert zjh.simulate(zjh.Rules(ranking="yimu"), [bot] * 3, STACKS, games=9).games == 9


def test_the_commands_train_a_bot_and_seat_it(tmp_path, capsys, monkeypatch):
    path = str(tmp_path / "room.bot")
    table = ["--rules", "yimu", "--players", "2"]
    assert main(["train", *table, "--iterations", "8", "--seed", "1", "-o", path]) == 0
    assert re.search(r"gains -?\d+\.\d\d ± \d\.\d\d antes a game", capsys.readouterr().out)
    written = Path(path).read_bytes()
    assert written == saved(zjh.train(YIMU, [1000] * 2, iterations=8, seed=1), tmp_path)

    monkeypatch.setattr("sys.stdin", io.StringIO("f\n"))
    assert main(["play", *table, "--bot", path, "--games", "1"]) == 0
    for arguments, words in [
        (["play", "--bot", path], "--bot: this bot was trained for another ranking"),
        (["play", "--bot", path, "--lang", "zh"], "另一种牌型规则"),
        (["play", *table, "--bot", path, "--save", path], "is also an input"),
        (["train", "-o", path, "--seconds", "-1"], "seconds must be above 0"),
    ]:
        with pytest.raises(SystemExit, match="2"):
            main(arguments)
        assert words in capsys.readouterr().err
    assert main(["train", "-o", str(tmp_path / "none" / "room.bot")]) == 1  # and at once
