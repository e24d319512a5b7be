"""Shorten a report until it fits on one screen."""

from dataclasses import replace

from census.render import terminal
from census.render.document import Block, Items, More, Part

LINES = 32


def height(blocks: list[Block]) -> int:
    return terminal.text(blocks).count("\n") + 1


def _shorter(block: Block) -> Block | None:
    """Return a part whose list counts one more item in place of showing it, or None if it shows only one."""
    if not (isinstance(block, Part) and block.blocks and isinstance(listed := block.blocks[0], Items)):
        return None
    shown = [item for item in listed.items if not isinstance(item, More)]
    hidden = sum(item.count for item in listed.items if isinstance(item, More))
    if len(shown) < 2:
        return None
    return replace(block, blocks=[Items([*shown[:-1], More(hidden + 1, "--full")]), *block.blocks[1:]])


def fitted(blocks: list[Block], anchors: tuple[str, ...]) -> list[Block]:
    """Cut the lists of the parts with these anchors, longest first, until the report fits or each has one item."""
    blocks = list(blocks)
    while height(blocks) > LINES:
        parts = {i: block for i, block in enumerate(blocks) if isinstance(block, Part) and block.anchor in anchors}
        shorter = {i: found for i, part in parts.items() if (found := _shorter(part))}
        if not shorter:
            break
        longest = max(shorter, key=lambda i: height([blocks[i]]))
        blocks[longest] = shorter[longest]
    return blocks
