"""What the simulator, the environments and their policies need to run in the core."""

import random
import secrets
from functools import lru_cache
from typing import Any

from zjh.table.checks import number_within
from zjh.table.rules import Rules
from zjh_fast.lookup import lookup_for
from zjh_fast.play.dealing import Deck, Policy
from zjh_fast.ranking import Ranking


@lru_cache(maxsize=32)
def deck_of(ranking: Ranking) -> Deck:
    return Deck(lookup_for(ranking))


def core_seed(seed: int | None) -> int:
    """Return 64 bits from a seed of any size, or else from the operating system."""
    if seed is None:
        return secrets.randbits(64)
    return random.Random(number_within("seed", seed, 0)).getrandbits(64)


def core_policy(policy: Any, rules: Rules) -> Policy | None:
    """Return the form of a policy that needs no GIL, if it has one. See `play/dealing.pxd`."""
    for kind in type(policy).__mro__:
        if "_in_core" in vars(kind):
            in_core: Policy = policy._in_core(rules)
            return in_core
        if "__call__" in vars(kind):  # a subclass that plays in its own way
            break
    return None
