"""Find the smallest sets of changes that identify a model. Each set is checked on the model that it gives.

A constraint removes one parameter, so it takes as many constraints as the fibre has dimensions, and each must stop a
direction that the others leave. Ranks propose such sets. A new variable can do the work of several constraints.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from census.algebra.pivots import field_matrix, reduced_form
from census.errors import InputError
from census.identify.general.changes import Change, changed
from census.identify.general.factor_models import effects_among_observed
from census.identify.general.reasons import reasons
from census.identify.general.verdict import Verdict
from census.kernels.field import PRIME
from census.model.table import Model

# At most this many repairs of one kind are listed, and this many are tried.
LISTED, TRIED = 2, 6
# A check of a model with n variables in each of g groups counts as g n² + OVERHEAD of work. WORK takes about 0.2 s.
WORK, OVERHEAD = 100_000, 1_000


class Repair(NamedTuple):
    """`model` is the repaired one. `smallest` says that no fewer constraints would do.

    If `whole`, it has one solution up to sign. Otherwise that holds of its coefficients among observed variables,
    which is the aim where the latent variables are only hidden causes and those coefficients were not identified.
    """

    changes: tuple[Change, ...]
    model: Model
    smallest: bool
    whole: bool


def _constraints(verdict: Verdict, positions: Sequence[int]) -> dict[str, list[Change]]:
    """Return the constraints on some cells that make sense as assumptions, by kind, with the mildest first."""
    model, graph, latent = verdict.model, verdict.model.diagram, verdict.model.latent
    unscaled = {node for reason in reasons(verdict) if reason.kind == "no_scale" for node in reason.variables}
    fixes, drops = [], []
    alike: dict[tuple[object, ...], list[int]] = {}
    for position in positions:
        cell = model.cells[position]
        a, b = cell.nodes
        if cell.kind == "intercept":
            fixes.append((2 * (a not in latent), Change("fix", (position,), Fraction(0))))
        elif cell.kind == "variance":
            if a in unscaled:
                fixes.append((1, Change("fix", (position,), Fraction(1))))
            elif any(graph.parents[a] >> node & 1 for node in latent):
                fixes.append((3 + (a in latent), Change("fix", (position,), Fraction(0))))
            alike.setdefault((2, cell.group, a in latent, bool(graph.parents[a])), []).append(position)
        else:
            drops.append((2 * cell.loading + (cell.kind == "directed"), Change("drop", (position,))))
            if cell.kind == "directed" and a in latent and (cell.loading or b not in latent):
                fixes.append((0, Change("fix", (position,), Fraction(1))))
                alike.setdefault((1, cell.group, a), []).append(position)
            else:
                alike.setdefault((3, cell.group, cell.kind), []).append(position)
        alike.setdefault((0, cell.kind, cell.nodes), []).append(position)
    return {
        "fix": [change for _, change in sorted(fixes)],
        "equate": [Change("equate", pair) for key in sorted(alike) for pair in pairwise(alike[key])],
        "drop": [change for _, change in sorted(drops)],
    }


def _additions(model: Model, positions: Sequence[int]) -> list[Change]:
    cells = [model.cells[position] for position in positions]
    factors = Counter(node for cell in cells for node in cell.nodes if node in model.latent)
    causes = Counter(cell.nodes[0] for cell in cells if cell.kind == "directed" and cell.nodes[0] not in model.latent)
    causes += Counter(
        c.nodes[0] for c in cells if c.kind == "directed" and not c.loading and c.nodes[1] in model.latent
    )
    return [Change("instrument", variable=node) for node, _ in causes.most_common()] + [
        Change("indicator", variable=node) for node, _ in factors.most_common()
    ]


def _textbook_additions(verdict: Verdict) -> tuple[Change, ...]:
    """Return the new variables that the reasons ask for."""
    wanted: list[Change] = []
    for kind, variables, _, _ in reasons(verdict):
        if kind in ("confounded", "feedback"):
            new = [Change("instrument", variable=node) for node in variables[: 1 if kind == "confounded" else None]]
            wanted += [change for change in new if change not in wanted]
        elif kind in ("no_indicator", "one_indicator", "two_indicators"):
            node = variables[0]
            related = verdict.model.diagram.parents[node] | verdict.model.diagram.siblings[node]
            wanted += [Change("indicator", variable=node)] * ((3 if related else 4) - len(variables))
    return tuple(wanted)


class _RepairSearch:
    def __init__(self, verdict: Verdict, effort: float) -> None:
        model = self.model = verdict.model
        self.verdict, self.work_left = verdict, WORK * effort
        # These cells are to be identified. An empty list stands for all.
        self.aim: list[int] = []
        if model.latent and not any(cell.loading for cell in model.cells):
            edges, answer = effects_among_observed(verdict)
            self.aim = edges if answer.up_to_sign != 1 else []
        self.found: dict[frozenset[Change], Repair] = {}

    def _check(self, changes: tuple[Change, ...]) -> Verdict | None:
        """Keep the changes if they work. If not, return the verdict on their model, unless no work was left."""
        if self.work_left < 0 or frozenset(changes) in self.found:
            return None
        self.work_left -= self.model.groups * self.model.n**2 + OVERHEAD
        try:
            # Costly steps are taken only for models that needed them themselves, and only until one repair is found.
            budget = self.verdict.budget if self.verdict.used_worker and not self.found else None
            after = Verdict(changed(self.model, changes), budget, self.verdict.unlimited and not self.found)
            works = self._degree(after) == 1
        except InputError:
            return None
        self.work_left -= after.work_done // 2
        if not works:
            return after
        assert self.verdict.directions
        only_constraints = not self.aim and all(change.cells for change in changes)
        smallest = len(changes) == 1 or (only_constraints and len(changes) == len(self.verdict.directions.free))
        self.found[frozenset(changes)] = Repair(changes, after.model, smallest, bool(after.identified))
        return None

    def _stopping(self, verdict: Verdict, kinds: Sequence[str]) -> tuple[Change, ...]:
        """Return the first constraints, by kind, that stop all directions in which the aim moves."""
        assert verdict.directions
        rates, free = verdict.cell_rates, verdict.directions.free
        by_kind = _constraints(verdict, [position for position in rates if position < len(self.model.cells)])
        scaling = {reason.cells for reason in reasons(verdict) if reason.kind == "no_scale"}
        # A scale comes from a loading, or from the variance when another kind of constraint is preferred.
        scalers = sorted(
            by_kind["fix"], key=lambda c: (self.model.cells[c.cells[0]].kind == "variance") == (kinds[0] == "fix")
        )
        first = [next((c for c in scalers if c.value and c.cells[0] in cells), None) for cells in sorted(scaling)]
        candidates = [*filter(None, first), *(change for kind in kinds for change in by_kind[kind])]
        aims = [(position,) for position in self.aim or rates if position in rates]
        self.work_left -= len(free) * (len(candidates) + len(aims)) // 8
        if self.work_left < 0:
            return ()
        columns = [[rates[position] for position in cells] for cells in [each.cells for each in candidates] + aims]
        rows = [[(a.get(x, 0) - (b[0].get(x, 0) if b else 0)) % PRIME for a, *b in columns] for x in free]
        pivots, reduced = reduced_form(field_matrix(rows))
        return tuple(
            candidates[pivot]
            for row, pivot in enumerate(pivots)
            if pivot < len(candidates) and any(reduced[row, column] for column in range(len(candidates), len(columns)))
        )

    def _degree(self, verdict: Verdict) -> int | None:
        return verdict.joint(self.aim).up_to_sign if self.aim else verdict.degree_up_to_sign

    def _complete(self, start: tuple[Change, ...], kinds: Sequence[str]) -> None:
        """Add constraints to some changes until they work: first to stop directions, and then to lower the degree."""
        changes, verdict = start, self._check(start) if start else self.verdict
        while verdict and verdict.directions:
            if degree := self._degree(verdict):
                cells = [each for each in verdict.open_cells if each < len(self.model.cells)]
                by_kind = _constraints(verdict, [each for each in cells if (verdict.cell(each).up_to_sign or 1) > 1])
                for change in [change for kind in kinds for change in by_kind[kind]][:TRIED]:
                    verdict = self._check((*changes, change))
                    if not verdict or (self._degree(verdict) or degree) < degree:
                        changes += (change,)
                        break
                else:
                    return
            elif more := self._stopping(verdict, kinds):
                changes += more
                verdict = self._check(changes)
            else:
                return

    def _shorten(self, repair: Repair) -> None:
        """Leave out each change that the others make needless."""
        changes = repair.changes
        for spare in reversed(range(0 if repair.smallest else len(changes))):
            shorter = changes[:spare] + changes[spare + 1 :]
            self._check(shorter)
            changes = shorter if frozenset(shorter) in self.found else changes

    def _single_changes(self) -> Iterator[list[Change]]:
        verdict = self.verdict
        assert verdict.directions
        positions = sorted({position for reason in reasons(verdict) for position in reason.cells})
        if self.aim or len(verdict.directions.free) <= 1:
            yield from _constraints(verdict, positions).values()
        additions = _additions(self.model, positions)
        for kind in "indicator", "instrument":
            yield [change for change in additions if change.kind == kind]

    def run(self) -> list[Repair]:
        for kinds in ("fix", "equate", "drop"), ("equate", "fix", "drop"), ("drop", "fix", "equate"):
            self._complete((), kinds)
            if kinds[0] == "fix" and (additions := _textbook_additions(self.verdict)):
                self._complete(additions, kinds)
        for repair in list(self.found.values()):
            self._shorten(repair)
        lists = list(self._single_changes())
        for place in range(TRIED):
            for changes in lists:
                listed = Counter(repair.changes[0].kind for repair in self.found.values() if len(repair.changes) == 1)
                if place < len(changes) and listed[changes[place].kind] < LISTED:
                    self._check((changes[place],))
        needed = [repair for key, repair in self.found.items() if not any(other < key for other in self.found)]
        return sorted(needed, key=lambda repair: len(repair.changes))


def repairs(verdict: Verdict, effort: float = 1.0) -> list[Repair]:
    """Return repairs with the shortest first: none if the model is identified, or if none is found in time."""
    return _RepairSearch(verdict, effort).run() if verdict.identified is False and verdict.directions else []
