"""Write the report of `census fit`."""

from collections.abc import Iterator, Sequence
from typing import get_args

from census.fitting.result import Derived, Estimate, FitResult, ImplicationTest, Place
from census.formats.edges import name_text
from census.model.table import Kind
from census.render.document import Block, Code, Items, Paragraph, Part, Styled, Table, Text, cut
from census.report.statements import counted, listed, only_through_text, uncorrelated_text

# Longer lists are left to `--full` or to the JSON.
SHOWN, SHOWN_TESTS = 6, 3

_STANDINGS = {
    "global": "This is the global maximum of the likelihood.",
    "best_critical_point": "This is the best of all critical points; the model's singular points were only searched.",
    "best_found": "This is the best maximum that a search from several starts found; it is not proved to be global.",
}
_COLUMNS = ["", "estimate", "std. error", "p", "95% interval", "standardised"]


def _number(value: float | None, absent: str = "", digits: int = 4) -> str:
    if value is None:
        return absent
    return f"{value:.{digits}f}" if value == 0 or 0.001 <= abs(value) < 1e7 else f"{value:.{digits - 1}e}"


def _share(value: float | None) -> str:
    return "" if value is None else f"{round(value, 3) + 0.0:.3f}"


def _probability(value: float | None) -> str:
    return "" if value is None else "<0.0001" if value < 0.0001 else f"{value:.4f}"


def _p(value: float) -> str:
    return "p < 0.0001" if value < 0.0001 else f"p = {value:.4f}"


def _table(header: Sequence[Text], rows: Sequence[Sequence[Text]]) -> Table:
    """Return a table with labels on the left and values on the right."""
    return Table(rows, header, numeric=range(1, len(header)))


def _cells(entry: Estimate, finite: bool | None) -> list[Text]:
    if entry["estimate"] is None:
        return [Styled("undecided", "unknown") if finite is None else Styled("not identified", "bad"), "", "", "", ""]
    interval = " to ".join(_number(end, digits=3) for end in entry["confidence_interval"] or [])
    error, p_value = _number(entry["standard_error"]), _probability(entry["p_value"])
    return [_number(entry["estimate"]), error, p_value, interval, _share(entry["standardised"])]


class _Report:
    def __init__(self, result: FitResult, full: bool) -> None:
        self.result, self.full = result, full
        self.heads = {head for _, head in result["graph"]["directed"]}
        self.latent = set(result["graph"].get("latent", ()))

    def _group(self, number: int | None) -> str:
        return f" in {self.result['groups'][number - 1]['label']}" if number else ""

    def _label(self, place: Place) -> str:
        a, b = map(name_text, place["nodes"])
        has_causes = place["nodes"][0] in self.heads
        label = {
            "directed": f"{a} -> {b}",
            "bidirected": f"{a} <-> {b}",
            "variance": f"{'error ' * has_causes}variance of {a}",
            "intercept": f"{'intercept' if has_causes else 'mean'} of {a}",
        }[place["kind"]]
        return f"{label} ({place['label']})" if "label" in place else label

    def summary(self) -> Iterator[Text]:
        result, indices, freedom = self.result, self.result["fit_indices"], self.result["degrees_of_freedom"]
        statistic = f"Chi-square {result['chi_square']:.3f} on {counted(freedom, 'degree')} of freedom"
        if result["p_value"] is None:
            misfit = (
                ", yet no real parameters were found that fit exactly" if result["chi_square"] > 1e-6 else " to test"
            )
            yield f"{statistic}: the model has no equality constraint{misfit}."
        else:
            yield f"{statistic}, {_p(result['p_value'])}."
            low, high = map(_share, indices["rmsea_interval"])
            yield (
                f"CFI {_share(indices['cfi'])}, TLI {_share(indices['tli'])}, RMSEA {_share(indices['rmsea'])} "
                f"(90% interval {low} to {high}), SRMR {_share(indices['srmr'])}."
            )
        yield (
            f"Log-likelihood {result['log_likelihood']:.3f}, AIC {indices['aic']:.3f}, BIC {indices['bic']:.3f}, "
            f"counting {counted(result['dimension'], 'parameter')}."
        )
        if given := result["given_predictors"]:
            yield (
                f"Those include the distribution of {listed(given['predictors'], SHOWN)}, which lavaan's default ",
                Code("fixed.x"),
                f" leaves out: it gives {given['log_likelihood']:.3f}, AIC {given['aic']:.3f}, BIC {given['bic']:.3f}.",
            )
        yield _STANDINGS[result["maximum"]]
        if result["may_have_boundary"] and result["maximum"] != "global" and not result["on_boundary"]:
            yield "This model may fill only part of what its equations allow, so the maximum may lie on its boundary."

    def warnings(self) -> Iterator[Text]:
        for fault in self.result["inadmissible"]:
            names, where = listed(fault["nodes"]), self._group(fault.get("group"))
            cause = "is negative" if len(fault["nodes"]) == 1 else "are too large for their variances"
            what = "variance" if len(fault["nodes"]) == 1 else "covariances"
            error = "error " * (not self.heads.isdisjoint(fault["nodes"]))
            yield Styled("Not admissible:", "bad"), f" the {error}{what} of {names}{where} {cause}."
        if self.result["on_boundary"]:
            yield (
                Styled("On the boundary:", "partial"),
                " the maximum lies on the boundary of the model, which fills only part of what its equations allow. "
                "The usual standard errors and the chi-square distribution do not hold there.",
            )
        for stage in self.result["first_stages"]:
            if stage["weak"]:
                yield (
                    Styled("Weak instruments:", "partial"),
                    f" the first-stage F of {name_text(stage['regressor'])}{self._group(stage.get('group'))} is "
                    f"{min(stage['f'], stage['conditional_f']):.1f}, below 10, so the estimates and intervals for its "
                    f"effect on {name_text(stage['outcome'])} may mislead.",
                )

    def _derived_rows(self, label: str, entry: Derived) -> list[list[Text]]:
        if entry["estimate"] is None and entry["finite"]:
            return [[label, Styled("no value here", "bad"), "", "", "", ""]]
        others: list[list[Text]] = [["or, as good a fit", _number(x), "", "", "", ""] for x in entry["other_values"]]
        return [[label, *_cells(entry, entry["finite"])], *others[:SHOWN]]

    def asked(self) -> Iterator[Block]:
        rows = []
        for effect in self.result["effects"]:
            label = " on ".join(map(name_text, effect["nodes"])) + self._group(effect.get("group"))
            rows += self._derived_rows(f"total effect of {label}", effect)
        for defined in self.result["defined"]:
            rows += self._derived_rows(defined["name"], defined)
        if rows:
            yield Part("Asked for", [_table(_COLUMNS, rows)])

    def _is_between_predictors(self, place: Place) -> bool:
        return place["kind"] == "bidirected" and not (self.heads | self.latent).intersection(place["nodes"])

    def estimates(self) -> Iterator[Block]:
        result = self.result
        order = {name: i for i, name in enumerate(result["graph"]["nodes"])}

        def rank(place: Place) -> tuple[int, bool, list[int]]:
            """Put the loadings first, by factor, and then the effects, by equation."""
            nodes, hidden = [order[name] for name in place["nodes"]], [name in self.latent for name in place["nodes"]]
            is_effect = place["kind"] == "directed" and hidden != [True, False]
            is_late = is_effect if place["kind"] == "directed" else hidden[0]
            return get_args(Kind).index(place["kind"]), is_late, nodes[::-1] if is_effect else nodes

        rows: list[tuple[Place, list[Text]]] = [(each, _cells(each, each["finite"])) for each in result["parameters"]]
        for fixed in result["fixed"]:
            rows.append((fixed, [_number(fixed["value"]), "fixed", "", "", _share(fixed["standardised"])]))
        rows.sort(key=lambda row: rank(row[0]))
        for number, group in enumerate(result["groups"], 1):
            own = [(place, cells) for place, cells in rows if place.get("group", 1) == number]
            shown = [
                [self._label(place), *cells]
                for place, cells in own
                if self.full or not self._is_between_predictors(place)
            ]
            blocks: list[Block] = [_table(_COLUMNS, shown)]
            if hidden := len(own) - len(shown):
                blocks.append(
                    Paragraph((Code("--full"), f" adds {counted(hidden, 'covariance')} among the predictors."))
                )
            if shares := [
                f"{name_text(each['node'])}={_share(each['r_squared'])}"
                for each in result["r_squared"]
                if each.get("group", 1) == number and each["r_squared"] is not None
            ]:
                blocks.append(Items([f"R²: {', '.join(shares)}"]))
            about = f"{counted(group['sample_size'], 'observation')}, chi-square {group['chi_square']:.3f}"
            yield Part(
                f"Estimates{self._group(number)} ({about})" if len(result["groups"]) > 1 else "Estimates", blocks
            )

    def tests(self) -> Iterator[Block]:
        if tests := self.result["implications"]:
            failed = sum(test["adjusted_p_value"] < 0.05 for test in tests)
            lines = list(map(_implication, tests if self.full else tests[:SHOWN_TESTS]))
            verdict = f"{failed or 'none'} of {len(tests):,} rejected at 5%, allowing for their number"
            yield Part(f"Implications, worst first ({verdict})", [Items(cut(lines, len(lines), len(tests), "--full"))])
        stages = [
            f"{name_text(stage['regressor'])} in the equation of {name_text(stage['outcome'])}"
            f"{self._group(stage.get('group'))}, from {listed(stage['instruments'])}: F = {stage['f']:.1f}"
            + f", or {stage['conditional_f']:.1f} given the other instrumented regressors"
            * (abs(stage["f"] - stage["conditional_f"]) > 1e-9 * stage["f"])
            for stage in sorted(self.result["first_stages"], key=lambda stage: stage["conditional_f"])
        ]
        if stages:
            shown = cut(stages, len(stages) if self.full else SHOWN_TESTS, where="--full")
            yield Part("Strength of the instruments (first-stage F, weakest first)", [Items(shown)])

    def _differences(self, columns: Sequence[Sequence[float | None]]) -> list[list[str]]:
        """Return a row for each parameter on which the columns disagree."""
        rows = [
            [self._label(parameter) + self._group(parameter.get("group")), *(_number(each[i]) for each in columns)]
            for i, parameter in enumerate(self.result["parameters"])
        ]
        return [row for row in rows if len(set(row[1:]) - {""}) > 1]

    def solutions(self) -> Iterator[Block]:
        result = self.result
        count, complete = result["solutions_up_to_sign"], result["solutions_complete"]
        signs = [" with ".join(map(name_text, nodes)) for nodes in result["sign_changes"]]
        if signs := list(dict.fromkeys(signs)):
            factors = ", ".join(signs[:SHOWN]) + ", ..." * (len(signs) > SHOWN)
            yield Paragraph(f"Reversing the sign of {'any of ' * (len(signs) > 1)}{factors} fits equally well.")
        if count > 1:
            shown = result["solutions"][: min(count, SHOWN)]
            rows = self._differences(shown)
            if not all(admissible := result["solutions_admissible"][: len(shown)]):
                rows.insert(0, ["admissible", *("yes" if each else "no" for each in admissible)])
            claim = f"{count} sets of parameter values fit equally well, so the data cannot choose among them"
            heading = claim, _extent(count, complete), ". They differ in:"
            yield Part(heading, [_table(["", *(f"set {i + 1}" for i in range(len(shown)))], rows)])
        elif any(
            (parameter["degree"] or 3) > 1 + bool(signs) for parameter in result["parameters"] if parameter["finite"]
        ):
            yield Paragraph(
                "No other real parameter values give this fitted covariance."
                if complete
                else "Other parameter values may give the same fitted covariance; none was found."
            )

    def critical_points(self) -> Iterator[Block]:
        result, complete = self.result, self.result["critical_points_complete"]
        points = [point for point in result["critical_points"] if self.full or point["local_maximum"]]
        degree = f" (ML degree {result['ml_degree']})" if result["ml_degree"] and self.full else ""
        if len(points) <= 1:
            complete = complete and not result["may_have_boundary"]
            if self.full:
                yield Paragraph(
                    f"It is the only real critical point{degree}." if complete else "Other critical points may exist."
                )
            return
        shown, maxima = points[:SHOWN], sum(point["local_maximum"] for point in points)
        kinds = ["maximum" if p["local_maximum"] else "saddle" if p["estimates"] else "no real values" for p in shown]
        rows = [["log-likelihood", *(f"{point['log_likelihood']:.3f}" for point in shown)]]
        if on_boundary := sum(point["on_boundary"] for point in points):
            rows.append(["on the boundary", *("yes" if point["on_boundary"] else "no" for point in shown)])
        if any(point["admissible"] is False for point in shown):
            rows.append(["admissible", *("yes" if point["admissible"] else "no" for point in shown)])
        rows += self._differences([point["estimates"] or [None] * len(result["parameters"]) for point in shown])
        critical = f"{len(points)} real critical points and " * self.full
        heading = f"The likelihood{degree} has {critical}{counted(maxima, 'local maximum', 'local maxima')}"
        extent = _extent(len(points), complete and not result["may_have_boundary"])
        heading += f", with {on_boundary} on the model's boundary" * bool(on_boundary)
        yield Part((heading, extent, ":"), [_table(["", *kinds], rows)])


def _implication(test: ImplicationTest) -> Text:
    first, second, given = test["first"], test["second"], test["given"]
    if test["kind"] == "verma":
        claim = f"a Verma-type constraint on how {listed(first, SHOWN)} relate to {listed(second, SHOWN)}"
        claim += ", after a reweighting"
    elif test["kind"] == "rank":
        claim = only_through_text(first, second, test["through"], given, SHOWN)
    else:
        claim = f"{uncorrelated_text(first, second, given, SHOWN)} (found {_share(test['correlation'])})"
    return f"{_p(test['p_value'])}: {claim}"


def _extent(count: int, complete: bool) -> Text:
    rest = ("; ", Code("--json"), f" gives those after the first {SHOWN}") if count > SHOWN else ""
    return " (the list is complete" if complete else " (the list may be incomplete", rest, ")"


def describe(result: FitResult, full: bool = False) -> list[Block]:
    """Unless `full`, leave out saddle points, the covariances among predictors, and all but the worst tests."""
    report, groups = _Report(result, full), len(result["groups"])
    heading = f"Maximum likelihood fit to {result['sample_size']:,} observations{f' in {groups} groups' * (groups > 1)}"
    return [
        Part(heading, [Items([*report.warnings(), *report.summary()])]),
        *report.asked(),
        *report.estimates(),
        *report.solutions(),
        *report.critical_points(),
        *report.tests(),
        *([Items([f"Note: {note}" for note in result["notes"]])] if result["notes"] else []),
    ]
