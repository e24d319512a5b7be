"""Draw all linear consequences from the equations of a fibre. For most models they settle every parameter.

Each unknown is measured from its value at the point that the fibre came from. So no equation has a constant term,
and an unknown is settled, with one value on the whole fibre, once it is shown to be zero.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from census.identify.general.equations import Equation, Equations, Term
from census.identify.general.normals import normal_equations
from census.identify.general.proxies import latent_sets, proxy_equations
from census.kernels.bits import mask_of, members
from census.work_limit import WorkLimit

# A linear form has a coefficient for each unknown, and a polynomial one for each sorted tuple of unknowns.
Form = dict[int, int]
SparsePolynomial = dict[tuple[int, ...], int]
# A fact was drawn from these equations. They are None if they are too many for a short formula.
Sources = frozenset[Equation] | None
MAX_SOURCES = 8


def _joined(first: Sources, second: Sources) -> Sources:
    if first is None or second is None or len(both := first | second) > MAX_SOURCES:
        return None
    return both


def _leading(polynomial: SparsePolynomial) -> tuple[int, ...]:
    return max(zip(map(len, polynomial), polynomial, strict=True))[1]


class LinearSteps:
    """`settled` gives the step at which each unknown was settled, and `solved` writes others in those still free."""

    def __init__(self, equations: Equations, given: Iterable[int], limit: WorkLimit) -> None:
        self.equations, self.limit, self.prime = equations, limit, equations.point.prime
        self.settled: dict[int, int] = {}
        self.solved: dict[int, Form] = {}
        self.sources: dict[int, Sources] = {}
        self.open_parameters = set(range(equations.parameters))
        self._users: defaultdict[int, set[int]] = defaultdict(set)
        self._step = 0
        n, observed = equations.n, mask_of(equations.model.observed) | 1 << equations.n
        # This has for each group and node the nodes whose covariance with it is settled.
        self._known = [
            [zeros | observed * (observed >> node & 1) for node, zeros in enumerate(group.uncorrelated)]
            for group in equations.groups
        ]
        # These equations are still unused: for each group and head the nodes y, and then those of the errors.
        self._rows = [[(1 << n) - 1 & ~reached for reached in group.reached] for group in equations.groups]
        self._of_errors = equations.of_errors()
        number = equations.point.arithmetic.number
        for unknown, affine in enumerate(equations.point.parametrisation.cells, equations.parameters):
            if not affine.terms:
                self.settled[unknown] = 0
            elif affine.constant or len(affine.terms) > 1 or affine.terms[0][1] != 1:
                self._add({unknown: -1} | {index: int(number(weight)) for index, weight in affine.terms}, frozenset())
        self.fix(given)

    def fix(self, unknowns: Iterable[int]) -> None:
        """Keep these unknowns at their values."""
        for unknown in unknowns:
            self._add({unknown: 1}, frozenset())

    def is_settled(self, unknown: int) -> bool:
        if unknown < self.equations.first_moment:
            return unknown in self.settled
        group, a, b = self.equations.place(unknown)
        return bool(self._known[group][a] >> b & 1)

    def run(self, thoroughly: bool = True) -> list[SparsePolynomial]:
        """Take steps until all parameters are settled or nothing linear is left. Return the equations that remain."""
        while self.open_parameters:
            before = self._step
            for index, group in enumerate(self.equations.groups):
                self.limit.spend(group.n)
                for head, rows in enumerate(self._rows[index]):
                    if rows:
                        self._use_rows(index, head)
            if self._step == before:
                self._of_errors = [equation for equation in self._of_errors if not self._use_errors(equation)]
            if self._step == before:
                self._use_proxies(with_unions=False)
            if self._step == before:
                remaining = self._cancel_products() if thoroughly else []
                if self._step == before and remaining:
                    self._use_proxies(with_unions=True)
                if self._step == before and remaining:
                    for form in normal_equations(self.equations, self.is_settled, self.limit):
                        self._add(form, None)
                if self._step == before:
                    return remaining
        return []

    def _add(self, form: Form, sources: Sources) -> None:
        """Solve a linear form that is zero for its last unknown. No limit may stop this halfway."""
        prime, solved = self.prime, self.solved
        reduced: Form = {}
        for unknown, coefficient in form.items():
            if unknown in solved:
                self.limit.left -= len(solved[unknown])
                sources = _joined(sources, self.sources[unknown])
                for other, factor in solved[unknown].items():
                    reduced[other] = reduced.get(other, 0) + coefficient * factor
            elif unknown not in self.settled:
                reduced[unknown] = reduced.get(unknown, 0) + coefficient
        if not (reduced := {unknown: rest for unknown, value in reduced.items() if (rest := value % prime)}):
            return
        self._step += 1
        pivot = max(reduced)
        scale = reduced.pop(pivot)
        if reduced:
            scale = pow(-scale, -1, prime)
            reduced = {unknown: value * scale % prime for unknown, value in reduced.items()}
        for user in self._users.pop(pivot, ()):
            if factor := (used := solved.get(user, {})).pop(pivot, 0):
                self.limit.left -= len(reduced) + 1
                for unknown, value in reduced.items():
                    used[unknown] = (used.get(unknown, 0) + factor * value) % prime
                    if not used[unknown]:
                        del used[unknown]
                self._record(user, used, _joined(self.sources[user], sources), reduced)
        self._record(pivot, reduced, sources, reduced)

    def _record(self, unknown: int, form: Form, sources: Sources, new: Form) -> None:
        self.sources[unknown] = sources
        if form:
            self.solved[unknown] = form
            for other in new:
                self._users[other].add(unknown)
            return
        self.solved.pop(unknown, None)
        self.settled[unknown] = self._step
        if unknown < self.equations.first_moment:
            self.open_parameters.discard(unknown)
        else:
            group, a, b = self.equations.place(unknown)
            self._known[group][a] |= 1 << b
            self._known[group][b] |= 1 << a

    def _open_tails(self, group: int, head: int) -> list[int]:
        edges = self.equations.groups[group].coefficients[head]
        return [tail for tail, edge in edges.items() if edge not in self.settled]

    def _known_with(self, group: int, nodes: Iterable[int]) -> int:
        """Return the nodes whose covariances with all of `nodes` are settled."""
        common, known = -1, self._known[group]
        for node in nodes:
            common &= known[node]
        return common

    def _use_rows(self, index: int, head: int) -> None:
        """Use the equations cov(X_y, e_head) = 0 in which no open coefficient multiplies an open covariance."""
        group, known, rows = self.equations.groups[index], self._known[index], self._rows[index]
        edges, values, settled = group.coefficients[head], self.equations.values, self.settled
        while True:
            if not (tails := self._open_tails(index, head)):
                rows[head] &= ~self._known_with(index, [head, *edges])
            if not (linear := rows[head] & self._known_with(index, tails)):
                return
            # A node's parents and their other children come first, as they give the formulas that people know.
            near = linear & group.parents[head] or linear & group.children[tails[0]] if tails else 0
            for y in members(near or linear):
                self.limit.spend(len(edges) + 4)
                rows[head] ^= 1 << y
                form = {} if known[head] >> y & 1 else {group.moment(y, head): -1}
                for tail, edge in edges.items():
                    if not known[tail] >> y & 1:
                        form[group.moment(y, tail)] = values[edge]
                    elif edge not in settled:
                        form[edge] = form.get(edge, 0) + group.moments[y][tail]
                count = len(self.open_parameters)
                self._add(form, frozenset([Equation(index, head, y)]))
                if tails and len(self.open_parameters) < count:
                    break

    def _use_proxies(self, with_unions: bool) -> None:
        for index, group in enumerate(self.equations.groups):
            known, before = self._known[index], self._step
            unsettled = mask_of(node for node in self.equations.model.latent if ~known[node] & (1 << group.n) - 1)
            for latent in latent_sets(group, unsettled, with_unions) if unsettled else ():
                # What one set gave may make the costlier sets needless.
                if self._step > before and with_unions:
                    break
                for form in proxy_equations(self.equations, index, latent, known, self.settled, self.limit):
                    self._add(form, None)

    def _absorbs(self, equation: Equation) -> bool:
        cell = self.equations.right_side(equation)
        return cell in self.equations.absorbing and cell not in self.settled

    def _use_errors(self, equation: Equation) -> bool:
        """Use an equation of the errors if it is linear. Return whether it was."""
        index, (v, a, tails) = equation.group, self.equations.sides(equation)
        group, rows = self.equations.groups[index], tails | 1 << a
        self.limit.spend(4 + len(group.coefficients[v]))
        open_columns = self._open_tails(index, v)
        open_rows = mask_of(self._open_tails(index, a)) & tails if tails else 0
        known_rows = self._known_with(index, [v, *group.coefficients[v]])
        if not open_columns and not open_rows and not rows & ~known_rows:
            if (cell := self.equations.right_side(equation)) is not None:
                self._add({cell: 1}, frozenset([equation]))
            return True
        has_product = open_rows & (-1 if open_columns else ~known_rows) or rows & ~self._known_with(index, open_columns)
        if has_product or self._absorbs(equation):
            return False
        polynomial = self.expand(self.equations.terms(equation), substitute=False)
        self._add({unknown: value for (unknown,), value in polynomial.items()}, frozenset([equation]))
        return True

    def expand(self, terms: Iterable[Term], substitute: bool = True) -> SparsePolynomial:
        """Return the change of a sum of terms along the fibre, in the unknowns that are free, or else not settled."""
        total: defaultdict[tuple[int, ...], int] = defaultdict(int)
        for scale, factors in terms:
            product: list[tuple[tuple[int, ...], int]] = [((), 1)]
            for unknown in factors:
                value = self.equations.value(unknown)
                if self.is_settled(unknown):
                    scale *= value
                else:
                    form = self.solved[unknown] if substitute and unknown in self.solved else {unknown: 1}
                    self.limit.spend(len(product) * len(form))
                    grown = [((*monomial, x), a * b) for monomial, a in product for x, b in form.items()]
                    product = [(monomial, a * value) for monomial, a in product] + grown
            self.limit.spend(2 + len(product))
            for monomial, coefficient in product[1:]:
                total[tuple(sorted(monomial))] += scale * coefficient
        return {monomial: rest for monomial, value in total.items() if (rest := value % self.prime)}

    def _unused(self) -> Iterator[Equation]:
        for index, rows in enumerate(self._rows):
            for head, others in enumerate(rows):
                yield from (Equation(index, head, y) for y in members(others))
        yield from (equation for equation in self._of_errors if not self._absorbs(equation))

    def _cancel_products(self) -> list[SparsePolynomial]:
        """Add the combinations of equations in which all products cancel. Return a basis of the other equations."""
        basis: dict[tuple[int, ...], tuple[SparsePolynomial, int]] = {}
        found, independent, prime = [], [], self.prime
        for equation in self._unused():
            original = self.expand(self.equations.terms(equation))
            polynomial = dict(original)
            while polynomial and (lead := _leading(polynomial)) in basis:
                row, inverse = basis[lead]
                self.limit.spend(len(row) + len(polynomial) // 4)
                factor = polynomial[lead] * inverse % prime
                for monomial, value in row.items():
                    if rest := (polynomial.get(monomial, 0) - factor * value) % prime:
                        polynomial[monomial] = rest
                    else:
                        del polynomial[monomial]
            if polynomial and len(lead) > 1:
                basis[lead] = polynomial, pow(polynomial[lead], -1, prime)
                independent.append(original)
            elif polynomial:
                found.append({unknown: value for (unknown,), value in polynomial.items()})
        for form in found:
            self._add(form, None)
        return independent

    def change_of_parameters(self) -> dict[int, SparsePolynomial]:
        """Return each parameter that is not settled as its change, in the unknowns that are free."""
        changes = {parameter: self.expand([(1, (parameter,))]) for parameter in self.open_parameters}
        for equation in filter(self._absorbs, self._of_errors):
            *left_side, (_, (cell,)) = self.equations.terms(equation)
            changes[cell] = self.expand(left_side)
        return changes
