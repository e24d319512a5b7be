"""Choose a random point of a model modulo a prime, and take the derivative of the observed moments there."""

from collections.abc import Collection, Sequence
from functools import cached_property
from random import Random

from flint import nmod, nmod_mat

from census.algebra.pivots import rows_of
from census.errors import InputError
from census.kernels.field import PRIME
from census.model.moments import modular, moments_at, slope
from census.model.parametrisation import Parametrisation, parametrise
from census.model.table import Model

# A probe weights each observed variable in each group. It stands for uᵀΣu + μ·u, summed over the groups.
Probe = Sequence[Sequence[int]]


class ModelPoint:
    """Each parameter is the square of its entry in `roots`, so that products of parameters have square roots."""

    def __init__(
        self,
        model: Model,
        seed: int = 0,
        prime: int = PRIME,
        parametrisation: Parametrisation | None = None,
        ones: Collection[int] = (),
    ) -> None:
        self.model, self.prime, self.random = model, prime, Random(seed)
        self.parametrisation = parametrisation or parametrise(model)
        self.arithmetic = modular(prime)
        self.roots = [1 if index in ones else self.draw() for index in range(len(self.parametrisation.free))]
        self.values = [nmod(root, prime) ** 2 for root in self.roots]
        self.moments = moments_at(model, self.parametrisation, self.values, self.arithmetic)
        try:
            for group in self.moments:
                group.paths  # noqa: B018
        except ZeroDivisionError:
            raise InputError(
                "the fixed effects around a feedback loop leave its equations without a solution"
            ) from None

    def draw(self) -> int:
        return self.random.randrange(1, self.prime)

    @cached_property
    def cell_values(self) -> list[int]:
        return [int(affine.at(self.values, self.arithmetic.number)) for affine in self.parametrisation.cells]

    def probes(self, count: int) -> list[Probe]:
        latent, nodes, groups = self.model.latent, range(self.model.n), range(self.model.groups)
        return [[[0 if node in latent else self.draw() for node in nodes] for _ in groups] for _ in range(count)]

    def jacobian(self, probes: Sequence[Probe], parameters: Sequence[int] | None = None) -> nmod_mat:
        """Return the derivative of each probe, as a row, by each of the parameters."""
        n, prime, number = self.model.n, self.prime, self.arithmetic.number
        parameters = range(len(self.values)) if parameters is None else parameters
        if not probes or not parameters:
            return nmod_mat(len(probes), len(parameters), prime)
        # These hold for each group the products of the probes with the rows of Σ and of P, and the means.
        products, means = [], []
        for index, group in enumerate(self.moments):
            weights = nmod_mat([probe[index] for probe in probes], prime).transpose()
            through_paths = group.paths * weights
            products.append(rows_of(group.half_treks.transpose() * through_paths) + rows_of(through_paths))
            means.append([*map(int, group.means.entries()), 1, 0])
        columns = {parameter: [0] * len(probes) for parameter in parameters}
        for cell, affine in zip(self.model.cells, self.parametrisation.cells, strict=True):
            for parameter, weight in affine.terms:
                if parameter in columns:
                    left, right, share, mean = slope(cell, n)
                    scale, shift = int(number(2 * share * weight)), int(number(weight) * means[cell.group][mean])
                    rows = zip(columns[parameter], products[cell.group][left], products[cell.group][right], strict=True)
                    columns[parameter] = [(total + (scale * a + shift) * b) % prime for total, a, b in rows]
        return nmod_mat(list(columns.values()), prime).transpose()
