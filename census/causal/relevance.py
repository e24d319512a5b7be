"""Decide whether instruments are relevant, which is a rank condition on the covariances of the model."""

from collections.abc import Sequence
from functools import cached_property

from flint import nmod_mat

from census.identify.general.point import ModelPoint
from census.kernels.field import PRIME
from census.model.table import Model


class Relevance:
    """Fixed values and equalities can cancel what the diagram promises, so ranks are taken at a point of the model."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @cached_property
    def _sigmas(self) -> list[nmod_mat]:
        return [group.covariance for group in ModelPoint(self._model).moments]

    def ranks(self, rows: Sequence[int], columns: Sequence[int]) -> list[int]:
        """Return the rank of Σ[rows, columns] in each group."""
        return [nmod_mat([[sigma[a, b] for b in columns] for a in rows], PRIME).rank() for sigma in self._sigmas]

    def holds(self, instruments: Sequence[int], regressors: Sequence[int]) -> bool:
        """Return whether Σ[instruments, regressors] has full column rank in every group. A yes is a proof."""
        return len(instruments) >= len(regressors) and min(self.ranks(instruments, regressors)) == len(regressors)
