"""The step size that bounds the regret of delayed descent, and that bound."""

import math
from typing import NamedTuple


class RegretTheorem(NamedTuple):
    """The step size and the guarantee of Langford, Smola and Zinkevich 2009."""

    radius: float  # F: F^2 is half the largest squared distance between two feasible points
    lipschitz: float  # L: no gradient is longer

    def rate(self, delay: int) -> float:
        """Return r: the gradient of step t is applied, `delay` steps later, times r / sqrt(t)."""
        return self.radius / (self.lipschitz * math.sqrt(max(2 * delay, 1)))

    def guarantee(self, delay: int, steps: int) -> float:
        """Return the most regret at that rate, which is below 4 F L sqrt(delay x steps).

        Zinkevich 2003 gives (F^2 / rate + rate L^2) sqrt(steps) without delay. While a gradient
        waits, `delay` others move the weights, which adds at most 2 delay rate L^2 sqrt(steps).
        """
        rate = self.rate(delay)
        moves = (1 + 2 * delay) * rate * self.lipschitz**2
        return (self.radius**2 / rate + moves) * math.sqrt(steps)
