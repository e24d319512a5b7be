"""Say how to estimate each equation of a model alone: by regression, or by two-stage least squares.

The equation of a node says that it is a weighted sum of its parents plus an error. A latent variable in it is
replaced by its marker, the indicator whose loading is fixed at 1, and the marker's own error joins that of the
equation (Bollen's model-implied instruments). A latent parent without a marker joins the error whole. A regressor that
is correlated with this error is endogenous, and needs instruments: observed nodes that are not.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from census.causal.relevance import Relevance
from census.graph.separation import walk_ends
from census.graph.structure import reach, union_over
from census.graph.walks import outward
from census.kernels.bits import mask_of, members
from census.model.table import Model

Nodes = tuple[int, ...]


class Equation(NamedTuple):
    """Regress `outcome` on `regressors` and `controls`, with `instruments` in place of the `endogenous` regressors.

    The coefficient of regressors[i] is then that of causes[i] -> head. A marker stands for a latent variable in
    `outcome` and `regressors`. Controls only block paths, so their own coefficients mean nothing. The method is
    "none" if no way was found, which does not say that the coefficients are unidentified.
    """

    head: int
    method: Literal["regression", "instruments", "none"]
    outcome: int
    regressors: Nodes
    causes: Nodes
    endogenous: Nodes = ()
    instruments: Nodes = ()
    controls: Nodes = ()


class _Proxy(NamedTuple):
    """The observed `node` equals a variable plus the errors of the nodes in the set `errors`."""

    node: int
    errors: int


def equations(model: Model) -> list[Equation]:
    """Return an entry for each node that has a free incoming edge other than a loading."""
    edges = (cell for cell in model.cells if cell.kind == "directed" and cell.fixed is None and not cell.loading)
    search = _Estimators(model)
    found = map(search.equation, sorted({cell.nodes[1] for cell in edges}))
    return [equation for equation in found if equation.causes]


def _proxies(model: Model) -> dict[int, _Proxy]:
    """Return each observed node as its own proxy, and a marker for each latent one that has it."""
    graph, proxies = model.diagram, {node: _Proxy(node, 0) for node in model.observed}
    units = [cell.nodes for cell in model.cells if cell.kind == "directed" and cell.fixed == 1]
    markers = [edge for edge in units if graph.parents[edge[1]] == 1 << edge[0] and units.count(edge) == model.groups]
    # A factor of the second order has a factor for its marker, which must get its own proxy first.
    for factor, marker in sorted(markers, key=lambda edge: -graph.ancestors[edge[0]].bit_count()):
        if marker in proxies:
            proxies.setdefault(factor, _Proxy(proxies[marker].node, proxies[marker].errors | 1 << marker))
    return proxies


class _Estimators:
    def __init__(self, model: Model) -> None:
        self.graph, self.observed = model.diagram, mask_of(model.observed)
        self.proxies, self.relevance = _proxies(model), Relevance(model)
        variances = (cell for cell in model.cells if cell.kind == "variance" and cell.fixed != 0)
        self.noisy = mask_of(cell.nodes[0] for cell in variances)

    def equation(self, head: int) -> Equation:
        parents = self.graph.parents[head]
        measured = parents & mask_of(self.proxies)
        ways = (
            way for causes in dict.fromkeys((measured, parents & self.observed)) for way in self._ways(head, causes)
        )
        causes = tuple(members(measured if head in self.proxies else 0))
        return next(ways, Equation(head, "none", head, causes, causes))

    def _ways(self, head: int, causes: int) -> Iterator[Equation]:
        """Yield ways to estimate the edges from `causes` to `head`: without controls, and then with them."""
        if not causes or head not in self.proxies:
            return
        graph, proxies = self.graph, [self.proxies[node] for node in (head, *members(causes))]
        outcome, *regressors = (proxy.node for proxy in proxies)
        if len({outcome, *regressors}) < len(proxies):
            return
        errors, omitted = 1 << head, graph.parents[head] & ~causes
        for proxy in proxies:
            errors |= proxy.errors
        confounded = errors & self.noisy | union_over(graph.siblings, errors)
        own = mask_of(regressors)
        # Controls are the observed ancestors of the regressors that paths from the error meet first.
        upstream = reach(graph.parents, own | omitted, -1) & self.observed & ~own & ~graph.descendants[head]
        blanket = walk_ends(graph, omitted, confounded, upstream) & upstream
        for controls in dict.fromkeys((0, blanket)):
            valid = self.observed & ~walk_ends(graph, omitted, confounded, controls) & ~controls & ~(1 << outcome)
            if (instruments := self._instruments(own & ~valid, own & valid | controls, valid)) is not None:
                sets = (tuple(members(nodes)) for nodes in (causes, own & ~valid, instruments, controls))
                yield Equation(head, "instruments" if instruments else "regression", outcome, tuple(regressors), *sets)

    def _instruments(self, endogenous: int, exogenous: int, valid: int) -> int | None:
        """Return the valid nodes within the least distance that identifies the equation, or None if none does.

        A node is left out if the other valid ones separate it from the endogenous regressors, as it adds nothing.
        """
        if not endogenous:
            return 0
        useful = walk_ends(self.graph, endogenous, 0, valid | exogenous) & valid & ~exogenous
        chosen, regressors = 0, list(members(endogenous | exogenous))
        for layer in outward(self.graph, endogenous):
            chosen |= layer & useful
            if layer & useful and self.relevance.holds(list(members(chosen | exogenous)), regressors):
                return chosen
        return None
