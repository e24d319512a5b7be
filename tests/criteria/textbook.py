"""The criteria as their papers state them: flows, d-separation and all subsets, with no ranks and no pruning."""

from itertools import chain, combinations

from census.graph.decompose import mixed_components
from census.graph.flow import half_trek_system, sided_system, trek_system
from census.graph.mixed import MixedGraph
from census.graph.separation import d_separated
from census.kernels.bits import mask_of, members


def subsets(items, smallest=0):
    items = list(items)
    return chain.from_iterable(combinations(items, size) for size in range(smallest, len(items) + 1))


def half_trek_rule(graph, solved, head, whole):
    def reaches(source, target):
        return bool(half_trek_system(graph, 1 << source, 1 << target).treks)

    def open_parents(node):
        return [parent for parent in members(graph.parents[node]) if (parent, node) not in solved]

    def usable(source, avoided):
        return not (
            source == head
            or graph.siblings[head] >> source & 1
            or any(reaches(head, parent) for parent in open_parents(source))
            or any(reaches(source, other) for other in avoided)
            or trek_system(graph, mask_of(open_parents(source)), mask_of(avoided)).treks
        )

    unknown = open_parents(head)
    for tails in subsets(unknown, len(unknown) if whole else 1):
        sources = mask_of(y for y in range(graph.n) if usable(y, set(unknown) - set(tails)))
        if len(half_trek_system(graph, sources, mask_of(tails)).treks) == len(tails):
            yield from tails


def node_rule(graph, solved, head):
    return half_trek_rule(graph, solved, head, whole=True)


def edge_rule(graph, solved, head):
    return half_trek_rule(graph, solved, head, whole=False)


def minor_rule(graph, solved, head):
    if graph.descendants[head] & graph.parents[head]:
        return
    for tail in members(graph.parents[head]):
        if (tail, head) in solved:
            continue
        kept = [edge for edge in graph.directed if edge[1] != head or edge not in solved | {(tail, head)}]
        children = MixedGraph.from_edges(graph.n, kept).children
        others = [node for node in range(graph.n) if node != tail and not graph.descendants[head] >> node & 1]
        if any(
            len(trek_system(graph, rows, columns | 1 << tail).treks) > columns.bit_count()
            and len(sided_system(graph.parents, graph.siblings, children, rows, columns | 1 << head).treks)
            <= columns.bit_count()
            for columns in map(mask_of, subsets(others))
            for rows in map(mask_of, combinations(range(graph.n), columns.bit_count() + 1))
        ):
            yield tail


def instrument_rule(graph, solved, head):
    """Node n stands for the head less the tail's effect, and node n + 1 for the error that it shares with the head."""
    n = graph.n
    allowed = [node for node in range(n) if not graph.descendants[head] >> node & 1]
    for tail in members(graph.parents[head]):
        copied = [(parent, n) for parent in members(graph.parents[head]) if parent != tail]
        confounding = [tuple(n + 1 if node == head else node for node in edge) for edge in graph.bidirected]
        extended = MixedGraph.from_edges(n + 2, [*graph.directed, *copied, (n + 1, n), (n + 1, head)], confounding)
        if any(
            d_separated(extended, 1 << z, 1 << n, given)
            and (z == tail or not d_separated(graph, 1 << z, 1 << tail, given))
            for z in allowed
            for given in map(mask_of, subsets(set(allowed) - {z, tail}))
            if graph.acyclic or not given & ~(extended.ancestors[z] | extended.ancestors[n])
        ):
            yield tail


def components(labelled):
    graph, labels = labelled
    return {(part.graph, tuple(labels[node] for node in part.nodes)) for part in mixed_components(graph)}


def ancestral_subgraphs(labelled):
    graph, labels = labelled
    closed = [s for s in subsets(range(graph.n), 1) if all(not graph.parents[node] & ~mask_of(s) for node in s)]
    return {(graph.induced(nodes), tuple(labels[node] for node in nodes)) for nodes in closed}


def one_round(family):
    return {part for labelled in family for sub in ancestral_subgraphs(labelled) for part in components(sub)}


def saturate(family, rules, start=frozenset()):
    solved, before = set(start), None
    while solved != before:
        before = set(solved)
        for graph, labels in family:
            for head in range(graph.n):
                local = {(a, b) for a, b in graph.directed if (labels[a], labels[b]) in solved}
                if any((tail, head) not in local for tail in members(graph.parents[head])):
                    solved |= {(labels[tail], labels[head]) for rule in rules for tail in rule(graph, local, head)}
    return solved


def solved_edges(graph):
    """For each criterion, the edges that it solves."""
    whole = graph, tuple(range(graph.n))
    parts, derived = components(whole), one_round([whole])
    recursive = derived
    while recursive != (recursive := recursive | one_round(recursive)):
        pass
    simple = all(len({(a, b), (b, a)} & set(graph.bidirected)) == 0 for a, b in graph.directed)
    instruments = saturate([whole], [instrument_rule])
    return {
        "simple_acyclic": set(graph.directed if simple and graph.acyclic else ()),
        "instrumental_variables": instruments,
        "htc": saturate([whole], [node_rule]),
        "htc_decomposed": saturate(parts, [node_rule]),
        "ancestral": saturate(derived, [node_rule]),
        "recursive": saturate(recursive, [node_rule]),
        "edgewise": saturate(parts, [edge_rule]),
        "edgewise_trek_separation": saturate(parts, [edge_rule, minor_rule]),
        "combined": saturate(recursive, [edge_rule, minor_rule], instruments),
    }
