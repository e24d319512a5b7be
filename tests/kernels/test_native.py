"""Compiled primitives against FLINT and Python's integers."""

import inspect
import random

import numba
import numpy as np
import pytest

from census.graph.label import pair_count
from census.kernels import native
from census.kernels.field import PRIME, SECOND_PRIME, invert, mul
from census.kernels.linalg import determinant, null_space, rank
from census.kernels.native import compiled
from census.kernels.sampling import mix, model_point
from tests.support import random_graph


def exercise(parents, siblings, entries, a, b, prime):
    order = min(len(entries), len(entries[0]))
    return (
        (mul(a, b, prime), invert(a, prime), mix(a, b % 1000)),
        (determinant(entries.copy(), order, prime), rank(entries.copy(), len(entries), len(entries[0]), prime)),
        null_space(entries.copy(), len(entries), len(entries[0]), prime)[0],
        model_point(parents, siblings, a, prime)[2],
    )


machine_code = numba.njit(exercise)


@pytest.mark.parametrize("prime", [PRIME, SECOND_PRIME])
def test_compiled_and_interpreted_agree(prime):
    compiled(mix)  # tells numba of the kernels
    rng = random.Random(1)
    for seed in range(60):
        g = random_graph(seed, 5)
        choices = [0, 0, 1, prime - 1, rng.randrange(prime)]
        columns = rng.randint(1, 6)
        entries = [[rng.choice(choices) for _ in range(columns)] for _ in range(rng.randint(1, 6))]
        a, b = rng.choice(choices[2:]), rng.choice(choices)
        ours = machine_code(np.array(g.parents), np.array(g.siblings), np.array(entries), a, b, prime)
        theirs = exercise(g.parents, g.siblings, entries, a, b, prime)
        assert (ours[0], ours[1], ours[2].tolist(), ours[3].tolist()) == theirs


def test_machine_code_is_cached_for_one_processor_and_nowhere_else(tmp_path, monkeypatch):
    def cache_path(home):
        monkeypatch.setenv("XDG_CACHE_HOME", str(home))
        return native._compiled.__wrapped__(pair_count).stats.cache_path

    (tmp_path / "file").touch()
    assert cache_path(tmp_path).startswith(str(tmp_path / "sem-census"))
    assert cache_path(tmp_path / "file") is None
    assert native._cache_folder(pair_count, ("x86_64", "znver3")) != native._cache_folder(pair_count, ("x86_64", "k8"))


def test_numba_still_has_the_private_methods_that_we_override():
    """If numba renamed one, our version would never be called, and compiling would silently take longer."""
    from numba.core.codegen import JITCodeLibrary

    from census.kernels.native_callees import _Unfinished

    overridden = [name for name, member in vars(_Unfinished).items() if inspect.isfunction(member)]
    assert overridden and all(hasattr(JITCodeLibrary, name) for name in overridden)
