"""Say which graphical criteria identify a model."""

from collections.abc import Mapping
from typing import Any

from census.criteria.definitions import CRITERIA
from census.render.document import Block, Items
from census.report.record import Lookup


def describe(result: Lookup, full: bool) -> list[Block]:
    lines, verdicts = [], result.get("criteria") or {}

    def titles(verdict: bool | None) -> str:
        return "; ".join(CRITERIA[name].title for name, found in verdicts.items() if found is verdict)

    if verdicts:
        lines.append(f"Criteria that identify every edge: {titles(True) or 'none'}")
    if titles(True) and titles(False):
        lines.append(f"Criteria that do not: {titles(False)}")
    if titles(None):
        lines.append(f"Criteria stopped at a limit: {titles(None)}")
    if (latent := result.get("lf_htc")) is not None:
        claim = "identifies" if latent else "does not identify"
        lines.append(f"The latent-factor half-trek criterion {claim} every effect among the observed variables.")
    if obstruction := result.get("obstruction"):
        lines.append(f"Obstacle to global identifiability: {describe_obstruction(obstruction)}")
    return [Items(lines)] if lines else []


def describe_obstruction(found: Mapping[str, Any]) -> str:
    nodes = found["nodes"]
    if found["kind"] == "cycle":
        return f"the cycle {' -> '.join([*nodes, nodes[0]])}"
    return f"{', '.join(nodes)} are connected by bidirected edges and all lead to {found['sink']}"
