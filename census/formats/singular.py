"""Write a Singular script that finds a model's ideal by eliminating Λ from the equations of its missing edges."""

from itertools import combinations, combinations_with_replacement

from census.formats.edges import quote
from census.graph.mixed import NamedGraph


def write(named: NamedGraph) -> str:
    """Return the script, which indexes variables by position and has their names in comments only."""
    graph, n = named.graph, named.graph.n
    nodes = range(1, n + 1)
    coefficients = {(tail + 1, head + 1): f"l_{tail + 1}_{head + 1}" for tail, head in graph.directed}
    covariances = [f"s_{i}_{j}" for i, j in combinations_with_replacement(nodes, 2)]
    unknowns = ["t", *coefficients.values()]
    sigma = ",\n  ".join(", ".join(f"s_{min(i, j)}_{max(i, j)}" for j in nodes) for i in nodes)
    missing = [f"Omega[{a + 1}, {b + 1}]" for a, b in combinations(range(n), 2) if not graph.siblings[a] >> b & 1]
    return "\n".join(
        [
            *(f"// {node} is {quote(name)}" for node, name in enumerate(named.names, 1)),
            f"ring R = 0, ({', '.join(unknowns + covariances)}), dp;",
            f"matrix Sigma[{n}][{n}] =\n  {sigma};",
            f"matrix Lambda[{n}][{n}];",
            *(f"Lambda[{tail}, {head}] = {name};" for (tail, head), name in coefficients.items()),
            f"matrix B = freemodule({n}) - Lambda;",
            "matrix Omega = transpose(B) * Sigma * B;",
            "// t makes I - Lambda invertible.",
            f"ideal equations = {', '.join(['t * det(B) - 1', *missing])};",
            f"ideal vanishing = eliminate(equations, {' * '.join(unknowns)});",
            "vanishing;",
        ]
    )
