"""The maximum likelihood estimate exists when the likelihood is bounded and its supremum is attained.

Boundedness is settled by Drton, Fox, Käufl and Pouliot, *The maximum likelihood threshold of a path diagram* (2019).
For positive definite S the likelihood has compact level sets in the cone, so a closed model attains its supremum.
"""

from census.graph.mixed import MixedGraph
from census.graph.structure import closure, union_over
from census.kernels.bits import size


def threshold(graph: MixedGraph) -> int:
    """Return the sample size from which the likelihood is almost surely bounded, with the means estimated."""
    return 1 + max(size(district | union_over(graph.parents, district)) for district in set(closure(graph.siblings)))
