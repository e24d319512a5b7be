"""Sort the graphs of one algebraic class that are not known to fill its variety by their models over the reals.

All graphs here have the class's labels. Those of degree 2 are compared by the signs of their discriminants at fixed
matrices: other signs prove other models, and `_lies_within` proves equal ones. A graph of another degree joins a
subgraph of degree 2 if it lies within that. Otherwise it stands alone, and is told apart pair by pair.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, product
from math import isqrt

from flint import fmpq_mat

from census.equivalence.inequality import Quadratic, quadratic_of
from census.equivalence.positivity import has_real_roots
from census.equivalence.real_points import Sampler, breaks_bound, eigenvalue_bounds, has_complex_parameters
from census.errors import CensusError
from census.graph.mixed import MixedGraph, inverse_permutation
from census.identify.real import fibre_size
from census.kernels.field import PRIME
from census.kernels.jit import Matrix
from census.kernels.linalg import principal_block
from census.model.modular import generic_covariance

Images = tuple[int, ...]

NEGATIVE_DISCRIMINANT = "negative discriminant"
NO_REAL_SOLUTION, EIGENVALUE_BOUND = "no real solution", "eigenvalue bound"

# Witnesses come from small parameters, so that they are easy to read. Other matrices must not be special.
SMALL, LARGE, SOLVED_ENTRIES = 3, 1 << 12, 10_000
# A fingerprint has this many matrices. A search tries this many by signs, or where each try takes a solver.
FINGERPRINT, SEARCH, SOLVED = 32, 2000, 60
# Each of these points has at most about an even chance to let a function pass for a square that is none.
SQUARE_TESTS = 64
# A graph without a discriminant is told apart from at most this many labelled models.
MAX_RIVALS = 400


def composed(second: Images, first: Images) -> Images:
    return tuple(second[image] for image in first)


@dataclass(eq=False)
class PartialModel:
    """This is the model of `graph`. It is `distinct` if it is proved to differ from every other one that is."""

    graph: MixedGraph
    degree: int | None
    witness: Matrix | None = None
    grounds: str | None = None
    distinct: bool = False
    # The model turned out to fill its variety.
    fills: bool = False
    # These relabellings are proved to leave the model as it is.
    symmetries: list[Images] = field(default_factory=list)

    @cached_property
    def quadratic(self) -> Quadratic | None:
        return quadratic_of(self.graph) if self.degree == 2 else None

    @cached_property
    def own(self) -> Sampler:
        return Sampler([self.graph])

    @cached_property
    def _bounds(self) -> list[tuple[int, int, int]]:
        return eigenvalue_bounds(self.graph)

    def excludes(self, sigma: Matrix, images: Images) -> str | None:
        """Return the grounds, if any, on which the relabelled model misses a matrix and those near it."""
        if self.quadratic:
            try:
                return NEGATIVE_DISCRIMINANT if self.quadratic.discriminant(sigma, images) < 0 else None
            except (ZeroDivisionError, ValueError):
                return None
        sigma = principal_block(sigma, images)
        if any(breaks_bound(sigma, *bound) for bound in self._bounds):
            return EIGENVALUE_BOUND
        return (
            NO_REAL_SOLUTION
            if self.degree and fibre_size(self.graph, fmpq_mat(sigma)) == (self.degree, 0, True)
            else None
        )

    @property
    def tries(self) -> int:
        return SEARCH if self.quadratic else SOLVED if self.degree or self._bounds else 0


def _lies_within(inner: PartialModel, outer: PartialModel, images: Images) -> bool:
    """Say whether the discriminant of `outer`, relabelled, is a positive multiple of a square on the inner model."""
    if not outer.quadratic:
        return False
    characters = set()
    for seed in range(SQUARE_TESTS):
        value = outer.quadratic.discriminant(generic_covariance(inner.graph, seed), images)
        characters.add(pow(value, PRIME // 2, PRIME))
        if len(characters) > 1 or 0 in characters:
            return False
    return outer.quadratic.discriminant(next(inner.own.matrices(1, LARGE)), images) > 0


def _keeps_real(inner: MixedGraph, sampler: Sampler, outer: PartialModel, images: Images) -> bool:
    """Say whether that discriminant is proved never negative on a graph's model, which `sampler` draws from."""
    if not outer.quadratic or any(outer.excludes(sigma, images) for sigma in sampler.matrices(SOLVED, LARGE)):
        return False
    return has_real_roots(outer.quadratic.tree, inner.relabel(inverse_permutation(images)))


def _differ(first: PartialModel, second: PartialModel, images: Images) -> bool:
    """Say whether a point of one model is found outside the other, where the second is relabelled."""
    searches = [(first, second, images), (second, first, inverse_permutation(images))]
    for limit in 8, SEARCH:
        for inner, outer, moved in sorted(searches, key=lambda search: -search[1].tries):
            if any(outer.excludes(sigma, moved) for sigma in inner.own.matrices(min(limit, outer.tries), LARGE)):
                return True
    return False


class Sorter:
    """This takes the graphs of a class one by one, those of degree 2 first.

    `variety` draws from the whole variety, and `filler` is a graph that fills it, if one is known.
    """

    def __init__(self, variety: Sampler, symmetries: Sequence[Images], filler: MixedGraph | None) -> None:
        self.models: list[PartialModel] = []
        self._variety, self._symmetries, self._filler = variety, symmetries, filler
        self._by_signs: dict[tuple[bool, ...], list[tuple[PartialModel, Images]]] = defaultdict(list)

    def _fingerprint(self, quadratic: Quadratic) -> tuple[tuple[bool, ...], list[Images]]:
        """Return signs that no relabelling changes, and the relabellings that give them: the rarer sign is kept."""
        signs, remaining = [], list(self._symmetries)
        for sigma in self._variety.matrices(FINGERPRINT, LARGE):
            sides = defaultdict(list)
            for images in remaining:
                if not (value := quadratic.discriminant(sigma, images)):
                    raise CensusError("a discriminant vanishes at a random point")
                sides[value > 0].append(images)
            sign, remaining = min(sides.items(), key=lambda side: (len(side[1]), side[0]))
            signs.append(sign)
        return tuple(signs), remaining

    def _find_witness(self, model: PartialModel) -> None:
        # Large entries make exact solving slow, but a variety without a filler may have no other matrices.
        largest = SOLVED_ENTRIES if model.degree and not model.quadratic and self._filler else 1 << 53
        matrices = (sigma for sigma in self._variety.matrices(SEARCH, SMALL) if max(map(max, sigma)) < largest)
        for turn, sigma in enumerate(islice(matrices, model.tries)):
            images = self._symmetries[turn * 7 % len(self._symmetries)]
            if grounds := model.excludes(sigma, images):
                witness = principal_block(sigma, images)
                # Complex parameters let anyone confirm that the witness lies on the variety.
                if not model.quadratic or has_complex_parameters(model.graph, witness):
                    model.witness, model.grounds = witness, grounds
                    return

    def place(self, model: PartialModel, within: Sequence[tuple[PartialModel, Images]]) -> tuple[PartialModel, Images]:
        """Return the first model that is found equal to this one, and the relabelling that turns that into this.

        `within` lists models that this one is known to contain when they are relabelled.
        """
        identity = tuple(range(model.graph.n))
        if model.quadratic:
            own = model.quadratic.discriminant(next(model.own.matrices(1, LARGE)), identity)
            if own <= 0 or isqrt(own) ** 2 != own:
                raise CensusError("a graph's own rational parameters do not solve its quadratic equation")
            signs, moves = self._fingerprint(model.quadratic)
            back = list(map(inverse_permutation, moves))
            rivals = [(other, composed(undo, move)) for other, move in self._by_signs[signs] for undo in back]
            within = rivals
        else:
            pairs = product([other for other in self.models if other.distinct], self._symmetries)
            rivals = list(islice(pairs, MAX_RIVALS + 1))
        # Relabellings that differ by a symmetry give one model.
        within = list(
            {(other, min(composed(images, each) for each in other.symmetries)): None for other, images in within}
        )
        for other, images in within:
            if _lies_within(model, other, images):
                return other, images
        for other, images in () if model.degree else within:
            if _keeps_real(model.graph, model.own, other, images):
                return other, images
        self._find_witness(model)
        if self._filler and not model.witness:
            model.fills = _keeps_real(self._filler, self._variety, model, identity)
        if model.witness and (model.quadratic or len(rivals) <= MAX_RIVALS):
            model.distinct = all(_differ(model, *rival) for rival in rivals)
        model.symmetries = [identity]
        if model.quadratic:
            self._by_signs[signs].append((model, moves[0]))
            others = (composed(undo, moves[0]) for undo in back[1:])
            model.symmetries += [images for images in others if _lies_within(model, model, images)]
        self.models.append(model)
        return model, identity
