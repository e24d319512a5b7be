"""All readers share these rules on names, the order of nodes, loops, latent variables and limits."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from census.errors import CONTROL_CHARACTER, InputError, excerpt
from census.formats.limits import MAX_EDGES, MAX_NAME_LENGTH, MAX_NAMES, MAX_NODES, MAX_TOKENS
from census.graph.mixed import Edge
from census.kernels.bits import members
from census.model.table import Cell, Model, Roles

FORWARD, BACK, BOTH = "->", "<-", "<->"
_MAX_NOTES = 20


def refusal(line: int | None, message: str) -> InputError:
    return InputError(f"line {line}: {message}" if line else message)


def mark_refusal(line: int | None, mark: str, left: str, right: str) -> InputError:
    return refusal(
        line,
        f"{excerpt(mark)} between {excerpt(left)} and {excerpt(right)} is neither a directed nor a bidirected edge; "
        "undirected edges and circle marks are outside the model",
    )


def check_node_count(count: int) -> None:
    if count > MAX_NODES:
        raise InputError(f"the graph has at least {count:,} nodes, over the limit of {MAX_NODES}")


def check_edge_count(count: int, line: int | None) -> None:
    if count > MAX_EDGES:
        raise refusal(line, f"the graph is over the limit of {MAX_EDGES:,} edges")


def check_token_count(text: str, language: str) -> None:
    if len(text) > MAX_TOKENS and re.subn(r"\w+|<?->|\S", "", text, count=MAX_TOKENS + 1)[1] > MAX_TOKENS:
        raise InputError(f"the input is over the limit of {MAX_TOKENS:,} words and signs for {language}")


def _lookalike_notes(names: Sequence[str]) -> list[str]:
    """Name two nodes that look alike. They are more often a slip, which would drop a path, than two variables."""
    first: dict[str, str] = {}
    for name in names:
        other = first.setdefault(unicodedata.normalize("NFKC", name).casefold().strip(" ."), name)
        if other != name:
            return [f"{excerpt(other)} and {excerpt(name)} are spelt differently, and were read as two nodes."]
    return []


class Builder:
    """This collects variables and edges by name. A reader keeps `line` current, and refusals cite it."""

    def __init__(self) -> None:
        self.line: int | None = None
        self.notes: list[str] = []
        # This lists the variables under each field of `Roles`.
        self.roles: dict[str, list[str]] = {}
        self._positions: dict[str, int] = {}
        self._directed: set[Edge] = set()
        self._bidirected: set[Edge] = set()
        self._latent: set[int] = set()
        self._written = 0

    def refuse(self, message: str) -> InputError:
        return refusal(self.line, message)

    def node(self, name: str) -> int:
        position = self._positions.get(name)
        if position is None:
            if not name.strip():
                raise self.refuse("a node has an empty name")
            if len(name) > MAX_NAME_LENGTH:
                raise self.refuse(f"the name {excerpt(name)} is over the limit of {MAX_NAME_LENGTH} characters")
            if CONTROL_CHARACTER.search(name):
                raise self.refuse(f"the name {excerpt(name)} holds a line break, a tab or another control character")
            position = self._positions[name] = len(self._positions)
            if position >= MAX_NAMES:
                check_node_count(position + 1)
        return position

    def declare(self, name: str, kind: str = "nodes") -> None:
        """Add a node that must be new."""
        if name in self._positions:
            raise self.refuse(f"two {kind} are named {excerpt(name)}")
        self.node(name)

    def adopt(self, model: Model, nodes: Iterable[int]) -> None:
        """Start from some of a model's variables, with its roles and notes."""
        self.notes += model.notes
        self.roles = {role: [model.names[v] for v in each] for role, each in model.roles._asdict().items() if each}
        for node in nodes:
            self.node(model.names[node])

    def latent(self, name: str) -> None:
        self._latent.add(self.node(name))

    def note(self, text: str) -> None:
        if len(self.notes) < _MAX_NOTES and text not in self.notes:
            self.notes.append(text)
        elif len(self.notes) == _MAX_NOTES and text not in self.notes:
            self.notes.append("Further notes on the input are left out.")

    def edge(self, left: str, arrow: str, right: str) -> None:
        a, b = self.node(left), self.node(right)
        if a == b:
            raise self.refuse(f"{excerpt(f'{left} {arrow} {right}')} is a self-loop, which is outside the model")
        self._written += 1
        check_edge_count(self._written, self.line)
        if arrow == BOTH:
            self._bidirected.add((a, b) if a < b else (b, a))
        else:
            self._directed.add((a, b) if arrow == FORWARD else (b, a))

    def edges(self, lefts: Sequence[str], arrow: str, rights: Sequence[str]) -> None:
        """Add an edge for each pair from two groups."""
        check_edge_count(self._written + len(lefts) * len(rights), self.line)
        for left in lefts:
            for right in rights:
                self.edge(left, arrow, right)

    def model(self, cells: Sequence[Cell]) -> Model:
        """Return the model with these cells, on the variables in the order of their first appearance."""
        names = tuple(self._positions)
        check_node_count(len(names) - len(self._latent))
        if len(names) == len(self._latent):
            lack = "observed variables" if names else "nodes"
            raise InputError(f"the graph has no {lack}; write edges such as `a -> b, b <-> c`")
        joined = {node for cell in cells if cell.nodes[0] != cell.nodes[1] for node in cell.nodes}
        # The census itself lists the lone nodes of its graphs, as numbers.
        if (lone := [name for node, name in enumerate(names) if node not in joined]) and names != _numbers(len(names)):
            self.note(f"No edge touches {excerpt(', '.join(lone))}.")
        if self.roles and (lacking := [role[:-1] for role in ("exposures", "outcomes") if role not in self.roles]):
            self.note(f"No node is marked as {' or '.join(lacking)}, so the marks alone ask for no effect.")
        roles: dict[str, Any] = {role: tuple(sorted(set(map(self.node, each)))) for role, each in self.roles.items()}
        notes = tuple(dict.fromkeys([*self.notes, *_lookalike_notes(names)]))
        return Model(names, tuple(cells), frozenset(self._latent), roles=Roles(**roles), notes=notes)

    def build(self) -> Model:
        """Return the model of the graph: each edge is free, and the error of a latent node has the variance 1."""
        names = list(self._positions)
        if set(names) == set(numbers := _numbers(len(names))):
            names = list(numbers)
        place = {self._positions[name]: node for node, name in enumerate(names)}
        self._positions = {name: node for node, name in enumerate(names)}
        self._latent = {place[node] for node in self._latent}
        cells = [Cell("directed", edge) for edge in sorted((place[a], place[b]) for a, b in self._directed)]
        pairs = (sorted((place[a], place[b])) for a, b in self._bidirected)
        cells += [Cell("bidirected", (a, b)) for a, b in sorted(pairs)]
        for node in range(len(names)):
            cells.append(Cell("variance", (node, node), 0, Fraction(1) if node in self._latent else None, None, True))
        return self.model(cells)


def replace_latents(model: Model) -> Model:
    """Turn the latent nodes of a graph into bidirected edges, if each is only a common cause of two observed nodes."""
    if not model.latent or model.latent & {node for nodes in model.roles for node in nodes or ()}:
        return model
    graph, names, builder = model.diagram, model.names, Builder()
    if any(graph.parents[v] or graph.siblings[v] or graph.children[v].bit_count() != 2 for v in model.latent):
        return model
    builder.adopt(model, model.observed)
    for cell in model.cells:
        if cell.kind != "variance" and cell.nodes[0] not in model.latent:
            builder.edge(names[cell.nodes[0]], FORWARD if cell.kind == "directed" else BOTH, names[cell.nodes[1]])
    pairs = {node: [names[child] for child in members(graph.children[node])] for node in sorted(model.latent)}
    for node, (a, b) in pairs.items():
        builder.edge(a, BOTH, b)
        builder.note(f"The latent variable {names[node]} was replaced by {a} <-> {b}.")
    mixed = builder.build()
    ends = (sorted(map(builder.node, pair)) for pair in pairs.values())
    return replace(mixed, replaced=tuple((a, b) for a, b in ends))


def _numbers(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(1, count + 1)))
