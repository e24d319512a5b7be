import numpy as np
from hypothesis import example, given

from census.graph.label import pair_count
from census.identify.degree import dimension
from census.identify.jacobian import random_relation
from census.kernels.field import PRIME
from census.kernels.native import compiled
from census.kernels.sampling import model_point
from tests.support import graph, mixed_graphs


@given(mixed_graphs(max_nodes=6))
@example(graph("1<->2, 2<->3, 1<->3, 1->2"))
@example(graph("", 3))
def test_a_random_relation_is_normal_to_the_model(g):
    half_treks = model_point(g.parents, g.siblings, 1, PRIME)[1]
    relation, codimension = random_relation(g.parents, g.siblings, half_treks, 2, PRIME)
    assert codimension == pair_count(g.n + 1) - dimension(g)
    assert any(map(any, relation)) == (codimension > 0)
    # Neither a free entry of Ω nor a coefficient moves the point along the relation.
    assert not any(relation[a][b] for a, b in [*g.bidirected, *((v, v) for v in range(g.n))])
    for tail, head in g.directed:
        assert sum(relation[head][y] * half_treks[y][tail] for y in range(g.n)) % PRIME == 0
    arrays = map(np.array, (g.parents, g.siblings, half_treks))
    assert compiled(random_relation)(*arrays, 2, PRIME)[0].tolist() == relation
