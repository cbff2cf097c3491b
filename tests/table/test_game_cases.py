"""Whole games whose every price and result was worked out apart from this code."""

import pytest
from table_helpers import CASES, everything, message_for, seen_by, start_case

import zjh


@pytest.mark.parametrize("restart", [False, True], ids=["straight through", "saved at every step"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["about"])
def test_whole_game(case, restart):
    game = start_case(case)
    assert game.ante == case["ante"]
    for step in case["steps"]:
        seat, message = step["seat"], step["action"]
        assert game.actor == seat
        assert message in [message_for(a, message.get("stake")) for a in game.legal_actions()]
        paid = game.view(None).seats[seat].paid
        game.apply(seat, {**message, "turn": game.turn})
        if restart:
            before, game = everything(game), zjh.Game.from_json(game.to_json())
            assert everything(game) == before
        assert game.view(None).seats[seat].paid - paid == step["pays"]
        assert [seen_by(game, viewer) for viewer in range(len(game.stacks))] == step["sees_after"]

    assert (game.is_over, game.actor, game.pot, game.legal_actions()) == (True, None, 0, ())
    assert list(game.winners) == case["winners"]
    assert list(game.payoffs) == case["payoffs"]
    assert seen_by(game, None) == case["spectator_sees"]
    assert [s - p for s, p in zip(game.stacks, game.payoffs, strict=True)] == case["stacks"]
