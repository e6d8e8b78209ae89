"""The most computing that one turn may take, counted in work and not in time, so that a reply never depends on load."""

import threading
from dataclasses import dataclass

# In about a hundredth of a second each:
SEARCH, JUDGING, A_TURN = 30, 10, 400


class Abandoned(Exception):
    """Nobody waits for the reply any more."""


@dataclass
class Effort:
    abandoned: threading.Event
    left: int = A_TURN

    def affords(self, cost: int = 0) -> bool:
        """Takes the cost if so much is left. Raises Abandoned."""
        if self.abandoned.is_set():
            raise Abandoned
        enough = cost <= self.left
        self.left -= cost * enough
        return enough
