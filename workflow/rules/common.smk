import shlex
import sys

from census.graph.label import LARGEST_CLASSIFIED
from census.build.plan import Plan
from census.provenance import source_hash

PLAN = Plan.from_config(config)
# The sizes that get classes and every other table beside `graphs`.
SIZES = PLAN.classified_sizes
# Each rule file adds the shards that belong in the census.
PUBLISHED = []


wildcard_constraints:
    nodes=r"[1-6]",
    shard=r"\d+",


def shard_of(table):
    """The pattern of a table's shards."""
    return f"shards/{table}/{{nodes}}-{{shard}}.parquet"


def shards(table, nodes, count=1):
    """A table's shards for one size. Sizes below 5 have one."""
    return expand(shard_of(table), nodes=nodes, shard=range(count if int(nodes) >= LARGEST_CLASSIFIED else 1))


def all_shards(table, count=1):
    return [path for nodes in SIZES for path in shards(table, nodes, count)]


def graph_shards(wildcards):
    """The shards of `graphs` for the job's size."""
    nodes = int(wildcards.nodes)
    return expand(shard_of("graphs"), nodes=nodes, shard=PLAN.shards(nodes))


def urgent(wildcards):
    """The priority of what `graphs` needs. Small sizes go first, so that different kernels compile side by side."""
    return 20 - int(wildcards.nodes)


def code(name):
    """A parameter that changes with the stage's source, so that an edit reruns it."""
    return source_hash(f"census.stages.{name}")


def module_command(module, arguments):
    """Jobs are the unit of parallel work, so libraries get one thread. A killed job cannot log its own end."""
    killed = "The job was killed, most often for lack of memory."
    return (
        f"OMP_NUM_THREADS=1 {shlex.quote(sys.executable)} -P -m {module} {arguments} > {{log}} 2>&1"
        f" || (status=$?; [ $status != 137 ] || echo '{killed}' >> {{log}}; exit $status)"
    )


def stage(name, arguments):
    """The command that runs a stage."""
    return module_command(f"census.stages.{name}", arguments)
