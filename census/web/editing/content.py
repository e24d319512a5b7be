"""List what a model's text says, by name, so that two texts can be compared whatever their order and syntax."""

from collections import defaultdict
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from census.formats.attributes import ROLES
from census.model.definitions import labels_in
from census.model.table import Cell, Equality, Kind, Model, Roles


class Place(NamedTuple):
    kind: Kind
    first: str
    second: str

    @classmethod
    def of(cls, kind: Kind, a: str, b: str) -> "Place":
        return cls(kind, *(sorted((a, b)) if kind == "bidirected" else (a, b)))


class Value(NamedTuple):
    fixed: Fraction | None = None
    label: str | None = None


FREE, ZERO = Value(), Value(Fraction(0))


@dataclass
class Content:
    """`cells` has a value for each group. It leaves out edges that are zero in all of them."""

    names: list[str]
    latent: set[str]
    cells: dict[Place, tuple[Value, ...]]
    roles: dict[str, str]
    equalities: set[Equality]

    @classmethod
    def of(cls, model: Model) -> "Content":
        names = model.names
        cells: dict[Place, list[Value]] = defaultdict(lambda: [ZERO] * model.groups)
        for cell in model.cells:
            if cell.fixed != 0 or cell.label or cell.nodes[0] == cell.nodes[1]:
                place = Place.of(cell.kind, *(names[node] for node in cell.nodes))
                cells[place][cell.group] = Value(cell.fixed, cell.label)
        roles = {names[node]: role for role, field in ROLES.items() for node in getattr(model.roles, field) or ()}
        values = {place: tuple(each) for place, each in cells.items()}
        return cls(list(names), {names[node] for node in model.latent}, values, roles, set(model.equalities))

    @property
    def labels(self) -> set[str]:
        return {value.label for values in self.cells.values() for value in values if value.label}

    def written(self, place: Place) -> tuple[Value, ...]:
        """Return a cell's values without the labels, such as `.p2.`, by which lavaan itself ties groups."""
        values = self.cells.get(place, ())
        return tuple(Value(fixed, label if label and label[:2] != ".p" else None) for fixed, label in values)

    def model(self, original: Model) -> Model:
        """Return the model, with the groups of `original` and those of its definitions that still have their labels."""
        node, old, labels = {name: number for number, name in enumerate(self.names)}, original.names, self.labels
        loadings = {(old[cell.nodes[0]], old[cell.nodes[1]]) for cell in original.cells if cell.loading}
        cells = []
        for (kind, a, b), values in self.cells.items():
            ends = (node[b], node[a]) if kind == "bidirected" and node[b] < node[a] else (node[a], node[b])
            loading = kind == "directed" and a in self.latent and (a, b) in loadings
            cells += [Cell(kind, ends, group, *value, loading=loading) for group, value in enumerate(values)]
        latent, equalities = frozenset(node[name] for name in self.latent), tuple(sorted(self.equalities))
        definitions = tuple(each for each in original.definitions if labels_in(each.expression) <= labels)
        return with_roles(
            Model(tuple(self.names), tuple(cells), latent, original.groups, equalities, definitions), self.roles
        )


def with_roles(model: Model, roles: dict[str, str]) -> Model:
    """Return the model in which these variables have these roles, or none for "". Unknown names are passed over."""
    if not roles:
        return model
    held = Content.of(model).roles | roles
    nodes = (tuple(node for node, name in enumerate(model.names) if held.get(name) == role) for role in ROLES)
    return replace(model, roles=Roles(next(nodes), next(nodes), next(nodes) or None))
