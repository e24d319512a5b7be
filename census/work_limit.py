"""These limits count work and not time, so that every machine gives up on the same problems."""

from dataclasses import dataclass

from census.errors import LimitReached


@dataclass
class WorkLimit:
    """`left` is the work that may still be spent, and `message` is the reason that is given once it runs out."""

    left: float
    message: str = "the polynomials passed the limit on work"

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise LimitReached(self.message)
