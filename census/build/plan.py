"""A plan says what a build is to compute. It comes from the workflow's configuration."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from census.graph.label import LARGEST_CLASSIFIED, pair_count
from census.graph.latent import DAG_SIZES, PATTERN_SIZE
from census.graph.population import Population
from census.kernels.sampling import mix

# The classes of one dimension need all its graphs at once, so each of the large dimensions is a job.
_SIX_NODE_DIMENSIONS = [(6, 16), (17, 17), (18, 18), (19, 19), (20, 21)]


@dataclass(frozen=True)
class Plan:
    """`acyclic`, `max_edges` and `sample` restrict the largest size only. The workflow's schema explains each."""

    nodes: int = LARGEST_CLASSIFIED
    acyclic: bool = False
    deep: bool = False
    max_edges: int | None = None
    sample: int | None = None
    core: bool = False
    latent: bool = False

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> "Plan":
        return cls(**{field.name: config[field.name] for field in fields(cls) if field.name in config})

    def config(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}

    @property
    def sizes(self) -> range:
        return range(1, self.nodes + 1)

    def population(self, nodes: int) -> Population:
        return Population(nodes, self.acyclic, self.max_edges) if nodes == self.nodes else Population(nodes)

    def shards(self, nodes: int) -> list[int]:
        """Return the shards of `graphs` to build: all of them, or a seeded sample."""
        everything = range(self.population(nodes).shards)
        if nodes == self.nodes and self.sample:
            return sorted(sorted(everything, key=lambda shard: mix(0, shard))[: self.sample])
        return list(everything)

    def is_sampled(self, nodes: int) -> bool:
        return len(self.shards(nodes)) < self.population(nodes).shards

    def is_whole(self, nodes: int) -> bool:
        return self.population(nodes).is_whole and not self.is_sampled(nodes)

    def describe(self, nodes: int) -> str:
        population = self.population(nodes)
        if self.is_sampled(nodes):
            return f"a sample, {self.sample} of the {population.shards} shards of {population}"
        return str(population)

    @property
    def latent_sizes(self) -> list[int]:
        """Return the numbers of observed nodes in `latent_graphs`. A small build stops at its own largest size."""
        sizes = [*DAG_SIZES, PATTERN_SIZE] if self.latent else []
        return [nodes for nodes in sizes if nodes <= self.nodes or self.nodes >= LARGEST_CLASSIFIED]

    @property
    def classified_sizes(self) -> list[int]:
        """A class's id, members and flags depend on all graphs of its size, so part of a size gets no classes."""
        return [nodes for nodes in self.sizes if nodes <= LARGEST_CLASSIFIED and self.is_whole(nodes)]

    def class_dimensions(self, nodes: int) -> list[tuple[int, int]]:
        """Return the range of dimensions of each shard of classes. A deep build has the acyclic ones on 6 nodes."""
        if nodes in self.classified_sizes:
            return [(nodes, pair_count(nodes + 1))]
        all_acyclic = self.population(nodes) == Population(nodes, acyclic=True) and not self.is_sampled(nodes)
        return _SIX_NODE_DIMENSIONS if nodes > LARGEST_CLASSIFIED and all_acyclic and self.deep else []
