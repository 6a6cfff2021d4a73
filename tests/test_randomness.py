import os
import random
import struct
from collections import Counter

import pytest

from onepage.system import randomness
from onepage.text.refusals import Refusal


@pytest.mark.parametrize(("sides", "first"), [(1, 1), (3, -1), (6, 1), (20, 1), (256, 1), (257, 1)])
def test_system_dice_are_fair_given_even_bytes(monkeypatch, sides, first):
    monkeypatch.setattr(os, "urandom", random.Random(1).randbytes)
    seen = Counter(randomness.SYSTEM.faces(400 * sides, sides, first))
    assert sorted(seen) == list(range(first, first + sides))
    assert seen.total() == 400 * sides
    assert all(320 < count < 480 for count in seen.values())


def test_bytes_that_would_favour_low_faces_are_drawn_again(monkeypatch):
    draws = [struct.pack("=2I", 2**32 - 4, 2**32 - 5), struct.pack("=I", 2)]
    monkeypatch.setattr(os, "urandom", lambda size: draws.pop(0))
    assert randomness.SYSTEM.faces(2, 6) == [6, 3]


def test_a_single_die_is_drawn_again_too(monkeypatch):
    draws = [b"\xff" * 4, struct.pack("=I", 2), (7).to_bytes(4)]
    monkeypatch.setattr(os, "urandom", lambda size: draws.pop(0))
    assert [randomness.SYSTEM.faces(1, 6), randomness.SYSTEM.faces(1, 3, -1)] == [[3], [0]]


def test_a_seed_repeats_its_faces():
    def throw(seed):
        with randomness.source(rng=random.Random(seed)) as source:
            return source.faces(20, 6)

    assert throw(1) == throw(1) != throw(2)


def test_real_dice_come_before_a_seed_and_must_all_be_used():
    with pytest.raises(Refusal, match="needs 1 die"), randomness.source([4, 2], random.Random(1)) as source:
        assert source.faces(1, 6) == [4]
