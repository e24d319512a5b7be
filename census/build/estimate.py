"""Estimate what a build will cost. The rates on 6 nodes are those measured in docs/clusters.md."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from census.build.plan import Plan
from census.errors import CensusError
from census.graph.label import LARGEST_CLASSIFIED

# These rates are for each graph with at most C(n, 2) edges. Denser ones need no Gröbner basis, and cost the least.
_SECONDS_ACYCLIC, _SECONDS_CYCLIC, _SECONDS_LEAST = 4e-6, 2.1e-4, 1.6e-6
_SECONDS_CLASSES = 1300
# A shard is on disk three times: swept, completed and published.
_BYTES_A_GRAPH, _BYTES_A_SHARD = 3 * 0.25, 3 * 30e3
_SMALLER_SIZES_BYTES, _CLASSES_BYTES = 100e6, 220e6
# The CPU seconds of the costly rules on 5 nodes, by default and in a deep build. They serve only to tell the time left.
_FIVE_NODE_SECONDS = {
    "sweep": (25, 25),
    "witnesses": (55, 100),
    "real_solutions": (45, 170),
    "parameters": (40, 40),
    "criteria": (15, 15),
    "formulas": (55, 55),
    "ideals": (100, 1500),
    "inclusions": (15, 600),
    "singularities": (20, 110),
    "explanations": (10, 30),
    "constraints": (12, 12),
    "likelihood": (10, 1500),
    "real_models": (12, 220),
}


@dataclass(frozen=True)
class Estimate:
    graphs: float
    cpu_seconds: float
    bytes: float

    def __str__(self) -> str:
        return (
            f"about {self.graphs / 1e6:,.1f} million graphs on 6 nodes: "
            f"{self.cpu_seconds / 3600:,.1f} core-hours and {self.bytes / 1e9:,.1f} GB of disk"
        )


def estimate(plan: Plan) -> Estimate | None:
    """None for a build that is not large."""
    if plan.nodes <= LARGEST_CLASSIFIED:
        return None
    population = plan.population(plan.nodes)
    share = len(plan.shards(plan.nodes)) / population.shards
    sparse = population.sparse.estimate
    seconds = population.estimate * _SECONDS_LEAST + sparse * (_SECONDS_ACYCLIC if plan.acyclic else _SECONDS_CYCLIC)
    seconds += _SECONDS_CLASSES * bool(plan.class_dimensions(plan.nodes))
    graphs = share * population.estimate
    size = graphs * _BYTES_A_GRAPH + share * population.shards * _BYTES_A_SHARD
    return Estimate(
        graphs, share * seconds, size + _SMALLER_SIZES_BYTES + _CLASSES_BYTES * bool(plan.class_dimensions(plan.nodes))
    )


def rule_seconds(plan: Plan, rule: str, nodes: int) -> float:
    """Return about how long all jobs of a rule take on one size, beyond starting."""
    if nodes == LARGEST_CLASSIFIED:
        return _FIVE_NODE_SECONDS.get(rule, (0, 0))[plan.deep]
    if nodes == plan.nodes and rule in ("sweep", "classes") and (large := estimate(plan)):
        classes = _SECONDS_CLASSES * bool(plan.class_dimensions(nodes))
        return classes if rule == "classes" else large.cpu_seconds - classes
    return 0


def require_space(needed: Estimate, directory: Path) -> None:
    """Refuse a build for which the disk has no room. What a resumed build has written counts as room."""
    room = shutil.disk_usage(directory).free + sum(path.stat().st_size for path in directory.glob("shards/*/*"))
    if needed.bytes > room:
        raise CensusError(
            f"the build needs {needed.bytes / 1e9:,.1f} GB, and {directory} has {room / 1e9:,.1f} GB free"
        )
