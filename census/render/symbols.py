"""Tell what the symbols in formulas stand for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# These stand for a covariance, a coefficient, an error covariance, a mean and an intercept. `_g2` adds the group.
_LETTERS = {"s": "σ", "l": "λ", "w": "ω", "m": "μ", "n": "ν"}
_SYMBOL = re.compile(r"([slwmn])((?:_\d+){1,2})(?:_g(\d+))?")


class Meaning(NamedTuple):
    letter: str
    variables: list[str]
    group: str | None

    @property
    def directed(self) -> bool:
        return self.letter == "λ"


def meaning(symbol: str, names: Sequence[str]) -> Meaning | None:
    """Return the Greek letter and the variables of a symbol such as `s_1_2`, or None for any other name."""
    if not (found := _SYMBOL.fullmatch(symbol)):
        return None
    return Meaning(_LETTERS[found[1]], [names[int(place) - 1] for place in found[2].split("_")[1:]], found[3])
