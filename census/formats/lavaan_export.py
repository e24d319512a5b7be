"""Write a model in lavaan's syntax, with every parameter stated, so that `sem()` adds nothing to it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from urllib.parse import quote

from census.errors import InputError
from census.formats.expressions import expression_text, number_text
from census.formats.lavaan import read
from census.formats.parameters import ZERO
from census.model.table import Cell, Kind, Model

# These are R's own words, and one that lavaan takes for a constant.
_RESERVED = re.compile(r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA|NA_\w+_|intercept")
_ESCAPES = {ord(sign): quote(sign) for sign in "%\\\"'`"}  # Without these, a model can be pasted into an R string.

Place = tuple[Kind, tuple[int, int]]


def _is_r_name(name: str) -> bool:
    spelling = all(letter.isalpha() or letter in "0123456789._" for letter in name)
    return spelling and name[:1].isalpha() and not _RESERVED.fullmatch(name)


def _r_names(names: Sequence[str]) -> list[str]:
    taken, result = set(names), []
    for name in names:
        alias = name
        if not _is_r_name(name):
            alias = re.sub("[^A-Za-z0-9._]", ".", name)
            alias = alias if _is_r_name(alias) else f"x{alias}"
            while alias in taken:
                alias += "_"
            taken.add(alias)
        result.append(alias)
    return result


def term_text(name: str, values: Sequence[Fraction | None], labels: Sequence[str | None], marked: bool) -> str:
    """Return a variable with its fixed value and its label in each group, which lavaan takes in two terms.

    `marked` writes `NA*` where a default might fix a free parameter.
    """
    modifiers = []
    if marked or set(values) != {None}:
        modifiers.append(["NA" if value is None else number_text(value) for value in values])
    if any(labels):
        modifiers.append([label if all(labels) and label else f'"{label}"' if label else "NA" for label in labels])
    terms = [f"c({', '.join(each)})*{name}" if len(values) > 1 else f"{each[0]}*{name}" for each in modifiers]
    return " + ".join(terms) or name


class Writer:
    """This writes the lines. The moments of `products` such as `a:b` are left to lavaan, which allows no `a:b ~~ c`."""

    def __init__(self, model: Model, products: set[int]) -> None:
        self.model, self.products = model, products
        self.names = [model.names[v] if v in products else name for v, name in enumerate(_r_names(model.names))]
        labels = list(dict.fromkeys(cell.label for cell in model.cells if cell.label))
        labels += [definition.name for definition in model.definitions]
        self.labels = dict(zip(labels, _r_names(labels), strict=True))
        self.cells: dict[Place, dict[int, Cell]] = {}
        for cell in model.cells:
            if cell.fixed != 0 or cell.label or cell.loading or cell.kind != "directed":
                self.cells.setdefault((cell.kind, cell.nodes), {})[cell.group] = cell
        edges = sorted(nodes for kind, nodes in self.cells if kind == "directed")
        self.loadings = {
            (tail, head)
            for tail, head in edges
            if any(cell.loading for cell in self.cells["directed", (tail, head)].values())
            or (tail in model.latent and head not in model.latent and not model.diagram.children[head])
        }
        self.regressions = [edge for edge in edges if edge not in self.loadings]

    def term(self, place: Place, name: str, marked: bool = False) -> str:
        """Return the variable with the modifiers of the cell at `place`."""
        groups, cells = self.model.groups, self.cells.get(place, {})
        values = [cells[group].fixed if group in cells else ZERO for group in range(groups)]
        labels = [self.labels.get(cells[group].label or "") if group in cells else None for group in range(groups)]
        return term_text(name, values, labels, marked)

    def covariances(self) -> list[tuple[int, int]]:
        """Return the pairs that need a term: those that covary, and those that lavaan might let covary."""
        latent, indicators = self.model.latent, {head for _, head in self.loadings}
        tails, heads = {tail for tail, _ in self.regressions}, {head for _, head in self.regressions}
        pairs = {nodes for (kind, nodes), cells in self.cells.items() if kind == "bidirected" and _stated(cells)}
        for alike in latent - heads, tails - heads - latent, heads - tails:
            pairs.update(combinations(sorted(alike - indicators), 2))
        # lavaan 0.6 fails on a covariance that is more than a step from every regression, so none is left that far.
        if regressed := (tails | heads) - latent:
            near = regressed | {a for pair in pairs for a, b in (pair, pair[::-1]) if b in regressed}
            far = {node for pair in pairs for node in pair} - near - latent - indicators
            pairs.update((node, min(regressed)) for node in far)
        return sorted(pairs, key=lambda pair: (pair[0], pair[1] < pair[0], pair[1]))

    def lines(self) -> Iterator[str]:
        model, names = self.model, self.names
        for alias, name in zip(names, model.names, strict=True):
            if alias != name:
                yield f"# {alias} stands for [{name.translate(_ESCAPES)}]"
        # The predictors that covary with a product by default must stay unmentioned too.
        silent = self.products | {
            node for cell in model.cells if cell.default and self.products & {*cell.nodes} for node in cell.nodes
        }
        stated = [node for node in range(model.n) if node not in silent]
        yield "; ".join(f"{names[v]} ~~ {self.term(('variance', (v, v)), names[v], model.groups > 1)}" for v in stated)
        formulas: dict[tuple[int, str], list[str]] = {(node, "=~"): [] for node in sorted(model.latent)}
        for tail, head in sorted(self.loadings):
            terms = formulas[tail, "=~"]
            terms.append(self.term(("directed", (tail, head)), names[head], marked=not terms))
        for tail, head in sorted(self.regressions, key=lambda edge: edge[::-1]):
            formulas.setdefault((head, "~"), []).append(self.term(("directed", (tail, head)), names[tail]))
        for a, b in self.covariances():
            if not {a, b} & silent:
                term = self.term(("bidirected", (min(a, b), max(a, b))), names[b])
                formulas.setdefault((a, "~~"), []).append(term)
        for (node, operator), terms in formulas.items():
            yield f"{names[node]} {operator} {' + '.join(terms) or 0}"
        if model.has_means:
            yield "; ".join(f"{names[v]} ~ {self.term(('intercept', (v, v)), '1')}" for v in stated)
        for weights, constant in model.equalities:
            terms = [f"{number_text(weight)}*{self.labels[label]}".removeprefix("1*") for label, weight in weights]
            yield f"{' + '.join(terms) or 0} == {number_text(constant)}"
        for name, expression in model.definitions:
            yield f"{self.labels[name]} := {expression_text(expression, self.labels)}"


def _stated(cells: dict[int, Cell]) -> bool:
    return any(cell.fixed != 0 or cell.label for cell in cells.values())


def _content(model: Model, labels: dict[str, str]) -> set[tuple]:
    """Return the cells by the names of their variables, whatever the order of those."""
    return {
        (
            kind,
            *(list if kind == "directed" else sorted)(model.names[v] for v in nodes),
            group,
            fixed,
            labels.get(label or ""),
        )
        for kind, nodes, group, fixed, label, *_ in model.cells
        if fixed != 0
    }


def write(model: Model) -> str:
    parts = [name.split(":") for name in model.names]
    products = {node for node in model.observed if len(parts[node]) == 2 and all(map(_is_r_name, parts[node]))}
    if products and not any(model.diagram.parents[node] for node in products):
        text = "\n".join((writer := Writer(model, products)).lines())
        with suppress(InputError):
            if _content(read(text), {name: name for name in writer.labels.values()}) == _content(model, writer.labels):
                return text
    return "\n".join(Writer(model, set()).lines())
