"""The limits on a forecast. Costs are rough microseconds, checked by `benchmarks/forecast.py`."""

from onepage.text.refusals import PastLimit

ASKING = 600_000
"""For asking the game about each fighter, which is how a fight's size is learnt."""
SOLVING = 2_000_000


class Budget:
    def __init__(self, most: float) -> None:
        self._most = most
        self.spent = 0.0

    def spend(self, cost: float) -> None:
        self.spent += cost
        if self.spent > self._most:
            raise PastLimit(
                "That fight would take more than the limit of a few seconds to work out. "
                "Try fewer fighters, lower numbers or a fixed amount of harm."
            )
