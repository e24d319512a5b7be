"""The text of `census fit`."""

from collections.abc import Sequence
from typing import Any

from tabulate import tabulate

from census.formats.edges import name_text
from census.report.statements import counted

# Longer lists are left to the JSON.
SHOWN = 6

_STANDINGS = {
    "global": "This is the global maximum of the likelihood.",
    "best_critical_point": "This is the best of all critical points; the model's singular points were only searched.",
    "best_found": "This is the best maximum that a search from several starts found; it is not proved to be global.",
}


def parameter_label(kind: str, nodes: Sequence[str]) -> str:
    a, b = map(name_text, nodes)
    return {"directed": f"{a} -> {b}", "bidirected": f"{a} <-> {b}", "variance": f"error variance of {a}"}[kind]


def _number(value: float | None, absent: str = "") -> str:
    if value is None:
        return absent
    return f"{value:.4f}" if value == 0 or 0.001 <= abs(value) < 1e7 else f"{value:.3e}"


def _probability(value: float | None) -> str:
    return "" if value is None else "<0.0001" if value < 0.0001 else f"{value:.4f}"


def table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Labels on the left and values on the right."""
    aligned = ["left"] + ["right"] * (len(headers) - 1)
    text = tabulate(rows, headers, "plain", colalign=aligned, disable_numparse=True)
    return [f"  {line}".rstrip() for line in text.splitlines()]


def _differences(labels: list[str], columns: list[list[float | None]]) -> list[list[str]]:
    """A row for each parameter on which the columns disagree."""
    rows = [[label, *(_number(column[i]) for column in columns)] for i, label in enumerate(labels)]
    return [row for row in rows if len(set(row[1:]) - {""}) > 1]


def _extent(listed: Sequence[Any], complete: bool) -> str:
    extent = "the list is complete" if complete else "the list may be incomplete"
    return extent + (f"; --json gives those after the first {SHOWN}" if len(listed) > SHOWN else "")


def _solutions(record: dict[str, Any], labels: list[str]) -> list[str]:
    solutions, complete = record["solutions"], record["solutions_complete"]
    if len(solutions) == 1:
        if not complete:
            return ["", "Other parameter values may give the same fitted covariance; none was found."]
        several = any((parameter["degree"] or 1) > 1 for parameter in record["parameters"])
        return ["", "No other real parameter values give this fitted covariance."] if several else []
    shown = solutions[:SHOWN]
    return [
        "",
        f"{len(solutions)} sets of parameter values give the fitted covariance, so the data cannot choose among them "
        f"({_extent(solutions, complete)}). They differ in:",
        *table(["", *(f"set {i + 1}" for i in range(len(shown)))], _differences(labels, shown)),
    ]


def _critical_points(record: dict[str, Any], labels: list[str]) -> list[str]:
    points, complete = record["critical_points"], record["critical_points_complete"]
    degree = f" (ML degree {record['ml_degree']})" if record["ml_degree"] else ""
    if len(points) == 1:
        return [f"It is the only real critical point{degree}." if complete else "Other critical points may exist."]
    shown, maxima = points[:SHOWN], sum(point["local_maximum"] for point in points)
    kinds = ["maximum" if p["local_maximum"] else "saddle" if p["estimates"] else "no real values" for p in shown]
    rows = [["log-likelihood", *(f"{point['log_likelihood']:.3f}" for point in shown)]]
    rows += _differences(labels, [point["estimates"] or [None] * len(labels) for point in shown])
    return [
        f"The likelihood{degree} has {len(points)} real critical points and "
        f"{counted(maxima, 'local maximum', 'local maxima')} ({_extent(points, complete)}):",
        *table(["", *kinds], rows),
    ]


def _test(record: dict[str, Any]) -> str:
    freedom = record["degrees_of_freedom"]
    statistic = f"Chi-square {record['chi_square']:.3f} on {counted(freedom, 'degree')} of freedom"
    if not freedom:
        misfit = ", yet no real parameters were found that fit exactly" if record["chi_square"] > 1e-6 else " to test"
        return f"{statistic}: the model has no equality constraint{misfit}."
    return f"{statistic}, p {'< 0.0001' if record['p_value'] < 0.0001 else '= ' + _probability(record['p_value'])}."


def fit_text(record: dict[str, Any]) -> str:
    parameters = record["parameters"]
    labels = [parameter_label(parameter["kind"], parameter["nodes"]) for parameter in parameters]
    rows = [
        [
            label,
            _number(parameter["estimate"], "not identified"),
            _number(parameter["standard_error"]),
            "" if parameter["z"] is None else f"{parameter['z']:.2f}",
            _probability(parameter["p_value"]),
        ]
        for label, parameter in zip(labels, parameters, strict=True)
    ]
    lines = [
        f"Maximum likelihood fit to {record['sample_size']:,} observations",
        *table(["", "estimate", "std. error", "z", "p"], rows),
        "",
        f"Log-likelihood {record['log_likelihood']:.3f}. "
        f"Dimension {record['dimension']:,}, from {counted(len(rows), 'parameter')}.",
        _test(record),
        _STANDINGS[record["maximum"]],
        *_critical_points(record, labels),
        *_solutions(record, labels),
        *(f"Note: {note}" for note in record["notes"]),
    ]
    return "\n".join(lines)
