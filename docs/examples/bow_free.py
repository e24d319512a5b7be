def bow_free(graph):
    """A tempting criterion: no pair of nodes has two edges. It holds for acyclic graphs only."""
    pairs = [frozenset(edge) for edge in graph.directed + graph.bidirected]
    return len(pairs) == len(set(pairs))
