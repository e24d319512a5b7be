"""Test each implication of a model and the strength of its instruments. Neither needs estimates."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from census.causal.equations import Equation, equations
from census.constraints.implications import EXHAUSTIVE_NODES, implications
from census.constraints.rank_bounds import rank_bound
from census.fitting.indices import chi_square_tail
from census.fitting.result import FirstStage, ImplicationTest, in_group
from census.fitting.sample import Sample, standardised
from census.kernels.bits import members
from census.model.table import Model

if TYPE_CHECKING:
    from census.constraints.verma import Verma

# Staiger and Stock's rule of thumb calls instruments weak below this first-stage F.
WEAK = 10


class Diagnostics:
    def __init__(self, model: Model, samples: Sequence[Sample]) -> None:
        self.model, self.sizes = model, np.array([sample.size for sample in samples])
        # Each group has a matrix, with a row for each variable of the model.
        self.correlations = np.zeros((len(samples), model.n, model.n))
        for matrix, sample in zip(self.correlations, samples, strict=True):
            matrix[np.ix_(model.observed, model.observed)] = standardised(sample.covariance)[1]

    def _names(self, nodes: Iterable[int]) -> list[str]:
        return [self.model.names[node] for node in nodes]

    def _canonical(self, first: Sequence[int], second: Sequence[int], given: Sequence[int]) -> np.ndarray:
        """Return each group's partial canonical correlations, largest first. That of two variables has its sign."""
        order, start, stop = np.array([*given, *first, *second]), len(given), len(given) + len(first)
        root = np.linalg.cholesky(self.correlations[:, order[:, None], order])
        # These rows write the second set in independent parts, of which the first ones span the first set.
        rows = root[:, stop:, start:]
        whitened = np.linalg.solve(np.linalg.cholesky(rows @ rows.mT), rows[:, :, : len(first)])
        return whitened[:, 0] if whitened[0].size == 1 else np.linalg.svd(whitened, compute_uv=False)

    def _rank_test(self, rows: int, columns: int, most: int, through: int) -> ImplicationTest:
        """Test a bound on the rank of Σ[rows, columns] by Bartlett's statistic, summed over the groups."""
        first, second, given = (list(members(mask)) for mask in (rows & ~columns, columns & ~rows, rows & columns))
        excess = self._canonical(first, second, given)[:, (rank := most - len(given)) :]
        sizes = np.maximum(self.sizes - 1 - len(given) - (len(first) + len(second) + 1) / 2, 0.5)
        statistic = float(-sizes @ np.log1p(-(excess**2)).sum(axis=1))
        test = self._test(first, second, given, statistic, len(sizes) * (len(first) - rank) * (len(second) - rank))
        test["kind"], test["rank"] = "rank" if rank else "independence", rank
        test["through"] = self._names(members(through & ~(rows & columns)))
        test["correlation"] = float(max(excess[:, 0], key=abs))
        return test

    def _verma(self, verma: "Verma") -> ImplicationTest:
        """Test a minor that vanishes after Tian's map by Wald's statistic, with derivatives from complex steps."""
        from census.constraints.verma import final_table

        sample, (rows, columns) = self.correlations[0], (list(members(side)) for side in verma.minor)

        def minor(step: np.ndarray) -> complex:
            table = np.array(final_table((sample + 1e-20j * (step + step.T) / 2).tolist(), verma.chain.steps))
            return np.linalg.det(table[np.ix_(rows, columns)])

        steps = np.eye(sample.size).reshape(-1, *sample.shape)
        slopes = np.array([minor(step).imag * 1e20 for step in steps]).reshape(sample.shape) @ sample
        variance = 2 * np.trace(slopes @ slopes) / self.sizes[0]
        return self._test(rows, columns, [], float(minor(0 * sample).real ** 2 / variance) if variance else 0.0, 1)

    def _test(
        self, first: list[int], second: list[int], given: list[int], statistic: float, freedom: int
    ) -> ImplicationTest:
        return {
            "kind": "verma",
            "first": self._names(first),
            "second": self._names(second),
            "given": self._names(given),
            "through": [],
            "rank": len(first) - 1,
            "correlation": None,
            "chi_square": statistic,
            "degrees_of_freedom": freedom,
            "p_value": chi_square_tail(statistic, freedom),
            "adjusted_p_value": 1.0,
        }

    def _tests(self, freedom: int) -> list[ImplicationTest]:
        graph = self.model.diagram
        if self.model.without_free_means.mixed and graph.n <= EXHAUSTIVE_NODES:
            from census.constraints.catalogue import catalogue, own_chains

            found = catalogue(graph, freedom, own_chains(graph))
            bounds = [rank_bound(graph, *entry.minor) for entry in found.minors if entry.needed]
            tests = [self._verma(each) for each, _, needed in found.verma if needed]
        else:
            listed, tests = implications(self.model, freedom), []
            bounds = [*(each.bound for each in listed.independences), *listed.bounds]
        return tests + [
            self._rank_test(rows, columns, rank, left | right) for rows, columns, rank, left, right in bounds
        ]

    def implications(self, freedom: int) -> list[ImplicationTest]:
        """Test the constraints that a lookup finds for a model with these degrees of freedom. The worst come first."""
        tests = sorted(self._tests(freedom) if freedom else [], key=lambda test: (test["p_value"], -test["chi_square"]))
        adjusted = 0.0
        for place, test in enumerate(tests):
            test["adjusted_p_value"] = adjusted = min(max(adjusted, (len(tests) - place) * test["p_value"]), 1.0)
        return tests

    def first_stages(self) -> list[FirstStage]:
        if not self.model.latent and not self.model.diagram.bidirected and self.model.diagram.acyclic:
            return []
        return [stage for each in equations(self.model) if each.method == "instruments" for stage in self._stages(each)]

    def _is_confounded(self, cause: int, head: int) -> bool:
        """Say whether the fit rests on a cause's instruments. A factor's may serve only for measurement error."""
        graph = self.model.diagram
        return cause not in self.model.latent or bool(graph.ancestors[cause] & (graph.siblings[head] | 1 << head))

    def _stages(self, equation: Equation) -> Iterator[FirstStage]:
        """Yield the first stages. With several, each F can be large while the instruments cannot tell them apart.

        Sanderson and Windmeijer's conditional F sees that: it is of what the other regressors' predictions leave.
        """
        moved, instruments = list(equation.endogenous), list(equation.instruments)
        given = [node for node in (*equation.regressors, *equation.controls) if node not in moved]
        order, start, stop = [*given, *instruments, *moved], len(given), len(given) + len(instruments)
        for group, (matrix, size) in enumerate(zip(self.correlations, self.sizes, strict=True)):
            rows = np.linalg.cholesky(matrix[np.ix_(order, order)])[stop:]
            predicted, left = rows[:, start:stop], rows[:, stop:]
            for i, regressor in enumerate(moved):
                if not self._is_confounded(equation.causes[equation.regressors.index(regressor)], equation.head):
                    continue
                others = np.delete(predicted, i, axis=0)
                weights = np.insert(-np.linalg.lstsq(others.T, predicted[i])[0], i, 1)
                f, conditional = (
                    float(np.sum((each @ predicted) ** 2) / np.sum((each @ left) ** 2) * (size - stop - 1) / count)
                    for each, count in ((np.eye(len(moved))[i], stop - start), (weights, stop - start - len(others)))
                )
                yield {
                    "outcome": self.model.names[equation.head],
                    "regressor": self.model.names[regressor],
                    "instruments": self._names(instruments),
                    "given": self._names(given),
                    **in_group(group, self.model.groups),
                    "f": f,
                    "conditional_f": conditional,
                    "weak": min(f, conditional) < WEAK,
                }
