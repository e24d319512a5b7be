"""Find the changes of the signs and scales of latent variables that leave the observed moments as they are.

A factor that is scaled by its variance has loadings that are square roots. Scaled by a loading instead, it has linear
equations and half as many solutions. So each such factor gets a marker, a loading that is set to 1, and its fixed
variance is multiplied by a new parameter t². A cell of the user's model is the new cell divided by a power of t.
"""

from collections.abc import Iterable
from fractions import Fraction

from census.identify.general.point import ModelPoint
from census.kernels.bits import lowest, mask_of, members
from census.kernels.field import PRIME
from census.model.parametrisation import Affine, parametrise
from census.model.table import Cell, Model


def _insert(basis: dict[int, int], vector: int) -> bool:
    """Add a vector modulo 2 to a reduced basis, whose keys are its pivots. Return whether the span grew."""
    for pivot in [pivot for pivot in members(vector) if pivot in basis]:
        vector ^= basis[pivot]
    if vector:
        pivot = lowest(vector)
        basis |= {other: row ^ vector for other, row in basis.items() if row >> pivot & 1} | {pivot: vector}
    return bool(vector)


def independent(vectors: Iterable[int]) -> list[int]:
    """Return the positions of the vectors modulo 2 that are independent of those before them."""
    basis: dict[int, int] = {}
    return [position for position, vector in enumerate(vectors) if _insert(basis, vector)]


class Scales:
    """A set of variables is a bit mask, with the bit `group * n + node` for a variable in one group.

    `flips` generate the sign changes that keep all fixed values and equalities, and that move some parameter.
    `parametrisation` is that of the rescaled model. `rescaled` maps each of its new parameters t² to the set that t
    scales, and `markers` are the parameters that are 1 in it.
    """

    def __init__(self, model: Model) -> None:
        self.model, self.original = model, parametrise(model)
        self.flips = self._flips()
        self.rescaled: dict[int, int] = {}
        self.markers: list[int] = []
        self._choose_markers()
        cells = list(self.original.cells)
        for square, scaled in self.rescaled.items():
            for position in self._touching(scaled):
                constant, terms = cells[position]
                if constant and self.weight(model.cells[position], scaled):
                    cells[position] = Affine(Fraction(0), (*terms, (square, constant)))
        self.parametrisation = self.original._replace(
            cells=tuple(cells), free=(*self.original.free, *[-1] * len(self.rescaled))
        )
        self._square_of = {bit: square for square, scaled in self.rescaled.items() for bit in members(scaled)}

    def point(self, seed: int = 0, prime: int = PRIME) -> ModelPoint:
        return ModelPoint(self.model, seed, prime, self.parametrisation, set(self.markers))

    def variables(self, scaled: int) -> tuple[int, ...]:
        return tuple(sorted({bit % self.model.n for bit in members(scaled)}))

    def _bits(self, cell: Cell) -> tuple[int, int]:
        return cell.group * self.model.n + cell.nodes[0], cell.group * self.model.n + cell.nodes[1]

    def weight(self, cell: Cell, scaled: int) -> int:
        """Return the power of t by which a cell is multiplied when the variables `scaled` are multiplied by t."""
        a, b = self._bits(cell)
        a, b = scaled >> a & 1, scaled >> b & 1
        return b - a if cell.kind == "directed" else a if cell.kind == "intercept" else a + b

    def weights(self, cell: Cell) -> dict[int, int]:
        """Return the power of each t in a cell of the rescaled model, by the parameter t²."""
        squares = {self._square_of[bit] for bit in self._bits(cell) if bit in self._square_of}
        return {square: weight for square in squares if (weight := self.weight(cell, self.rescaled[square]))}

    def parity(self, cell: Cell) -> int:
        """Return the set of variables that change the cell's sign with their own."""
        a, b = self._bits(cell)
        return 1 << a if cell.kind == "intercept" else 1 << a ^ 1 << b

    def flipped_by(self, cell: Cell) -> int:
        """Return the positions of the `flips` that change the cell's sign, as a bit mask."""
        parity = self.parity(cell)
        return mask_of(index for index, flip in enumerate(self.flips) if (flip & parity).bit_count() & 1)

    def _flips(self) -> list[int]:
        model, free = self.model, [self.model.cells[position] for position in self.original.free]
        latent = mask_of(group * model.n + node for group in range(model.groups) for node in model.latent)
        conditions: dict[int, int] = {}
        for cell, (constant, terms) in zip(model.cells, self.original.cells, strict=True):
            for partner in [0] * bool(constant) + [self.parity(free[index]) for index, _ in terms]:
                _insert(conditions, (self.parity(cell) ^ partner) & latent)
        flips = [
            mask_of([bit, *(pivot for pivot, row in conditions.items() if row >> bit & 1)])
            for bit in members(latent & ~mask_of(conditions))
        ]
        parities = [self.parity(cell) for cell in free] if flips else []
        moved = [mask_of(i for i, odd in enumerate(parities) if (odd & flip).bit_count() & 1) for flip in flips]
        return [flips[position] for position in independent(moved)]

    def _touching(self, scaled: int) -> list[int]:
        return [position for position, ends in enumerate(self._ends) if ends & scaled]

    def can_rescale(self, scaled: int, fixed_weights: tuple[int, ...] = (0, 2)) -> bool:
        """Say whether scaling a set keeps the equalities, and multiplies fixed values only by the given powers of t."""
        weights = {position: self.weight(self.model.cells[position], scaled) for position in self._touching(scaled)}
        return all(
            (not constant or weights.get(position, 0) in fixed_weights)
            and all(weights.get(self.original.free[index], 0) == weights.get(position, 0) for index, _ in terms)
            for position in {*weights, *self._tied}
            for constant, terms in [self.original.cells[position]]
        )

    def _choose_markers(self) -> None:
        """Give each set a marker whose other end already has its scale, so that the markers fix all scales at once."""
        cells, free, diagram = self.model.cells, self.original.free, self.model.diagram
        self._ends = [mask_of(self._bits(cell)) for cell in cells]
        self._tied = set(range(len(cells))) - set(free) - {p for p, a in enumerate(self.original.cells) if not a.terms}
        waiting: list[int] = []
        for flip in self.flips:
            if not any(flip & other for other in waiting) and self.can_rescale(flip):
                waiting.append(flip)

        def impurity(index: int) -> tuple[int, bool]:
            head = cells[free[index]].nodes[1]
            return diagram.parents[head].bit_count() + diagram.siblings[head].bit_count(), head in self.model.latent

        edges = [index for index, position in enumerate(free) if waiting and cells[position].kind == "directed"]
        edges.sort(key=impurity)
        for _ in range(len(waiting)):
            count = len(waiting)
            for index in edges:
                cell, ends = cells[free[index]], self._ends[free[index]]
                touched = [scaled for scaled in waiting if scaled & ends]
                if len(touched) == 1 and self.weight(cell, touched[0]) == -1:
                    waiting.remove(touched[0])
                    self.rescaled[len(free) + len(self.markers)] = touched[0]
                    self.markers.append(index)
            if len(waiting) in (0, count):
                break
