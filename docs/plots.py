"""The plots of the findings page, each from a saved query."""

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from census.store.queries import saved_query
from census.store.reader import Census, Row


def coverage(axes: Axes, rows: list[Row]) -> None:
    percent = {(row["acyclic"], row["criterion"]): row["percent"] for row in rows if row["nodes"] == 5}
    criteria = sorted({name for _, name in percent}, key=lambda name: percent[False, name])
    for offset, acyclic, hatch in [(0.2, True, ""), (-0.2, False, "//")]:
        places, values = [i + offset for i in range(len(criteria))], [percent[acyclic, name] for name in criteria]
        bars = axes.barh(places, values, 0.4, label="acyclic" if acyclic else "cyclic", hatch=hatch, edgecolor="white")
        axes.bar_label(bars, fmt="%.2f", padding=2, fontsize=8)
    axes.set_yticks(range(len(criteria)), criteria)
    axes.set(xlabel="percent of the 5-node graphs of degree 1 that it identifies", xlim=(0, 110))


def degrees(axes: Axes, rows: list[Row]) -> None:
    for nodes, acyclic, marker in [(6, True, "o"), (5, False, "s"), (5, True, "^")]:
        points = [(row["degree"], row["graphs"]) for row in rows if (row["nodes"], row["acyclic"]) == (nodes, acyclic)]
        axes.plot(*zip(*points, strict=True), marker, label=f"{nodes} nodes, {'acyclic' if acyclic else 'cyclic'}")
    axes.set(xlabel="degree of identifiability", ylabel="graphs", yscale="log")
    axes.set_xticks(range(1, max(row["degree"] for row in rows) + 1))


def draw(census: Census, folder: Path) -> None:
    matplotlib.rcParams |= {"svg.hashsalt": "", "axes.spines.top": False, "axes.spines.right": False}
    for name, plot in [("criteria_coverage", coverage), ("degree_counts", degrees)]:
        figure = Figure(figsize=(7, 4), layout="constrained")
        plot(figure.subplots(), census.select(saved_query(name).sql))
        figure.legend(frameon=False, loc="outside upper center", ncols=3)
        figure.savefig(folder / f"{name}.svg", metadata={"Date": None, "Creator": None})
