"""With these options a user says how a model is to be read."""

from collections.abc import Iterable
from typing import NamedTuple


class ReadOptions(NamedTuple):
    """`format` overrides the detection. The other fields stand for the arguments of lavaan's `sem()`."""

    format: str | None = None
    growth: bool = False
    std_lv: bool = False
    orthogonal: bool = False
    meanstructure: bool = False
    group_equal: tuple[str, ...] = ()
    # Without this number, a model has as many groups as its own text shows.
    groups: int | None = None
    # An editor must show a latent node even where a bidirected edge says the same.
    keep_latents: bool = False


DEFAULTS = ReadOptions()


def shared_kinds(group_equal: str | Iterable[str]) -> tuple[str, ...]:
    """Return what groups share, from a list or from text with commas."""
    is_list = isinstance(group_equal, Iterable) and not isinstance(group_equal, str)
    text = ",".join(map(str, group_equal)) if is_list else str(group_equal)
    return tuple(filter(None, map(str.strip, text.split(","))))
