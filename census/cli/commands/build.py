from pathlib import Path
from typing import Annotated

import typer

from census.build.plan import Plan
from census.graph.label import LARGEST_WITH_ID
from census.libraries import require_all


def command(
    snakemake_args: Annotated[
        list[str] | None, typer.Argument(metavar="[-- SNAKEMAKE_ARGS]", help="Passed on to Snakemake.")
    ] = None,
    nodes: Annotated[int, typer.Option(min=1, max=LARGEST_WITH_ID, help="The largest number of nodes.")] = Plan.nodes,
    acyclic: Annotated[bool, typer.Option("--acyclic", help="Only acyclic graphs at the largest size.")] = False,
    max_edges: Annotated[int | None, typer.Option(min=0, help="At most so many edges at the largest size.")] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Only so many shards of the largest size.")] = None,
    deep: Annotated[bool, typer.Option("--deep", help="Raise the limits on work, as for the release.")] = False,
    core: Annotated[bool, typer.Option("--core", help="Only the graphs and their classes.")] = False,
    latent: Annotated[bool, typer.Option("--latent", help="Also the graphs with latent factors.")] = False,
    out: Annotated[Path, typer.Option(help="The folder for the census.")] = Path("results"),
    cores: Annotated[int | None, typer.Option(min=1, help="Jobs at a time; by default, one for each core.")] = None,
) -> None:
    """Compute the census. The same command resumes an interrupted build and repairs a damaged one.

    Example: census build --nodes 4 --out results
    """
    require_all("a build")
    from census.build.run import build

    plan = Plan(nodes, acyclic, deep, max_edges, sample, core, latent)
    for line in build(plan, out, cores, snakemake_args or ()):
        print(line)
