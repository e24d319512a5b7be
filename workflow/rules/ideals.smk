"""The vanishing ideal of each class."""

# A lookup checks the file that it reads, so the large generators of a deep build are spread over many.
IDEAL_SHARDS = 16 if PLAN.deep else 2


def ideal_shards(wildcards):
    """The shards of `ideals` for the job's size."""
    return shards("ideals", wildcards.nodes, IDEAL_SHARDS)


rule ideals:
    input:
        classes="shards/classes/{nodes}-0.parquet",
        graphs=graph_shards,
    output:
        shard_of("ideals"),
    log:
        "logs/ideals/{nodes}-{shard}.log",
    params:
        code=code("ideals"),
        shards=lambda wildcards: len(ideal_shards(wildcards)),
        deep=lambda wildcards: "--deep" if PLAN.deep and wildcards.nodes == "5" else "",
    resources:
        mem_mb=1800,
        runtime=60,
    shell:
        stage("ideals", "{wildcards.shard} {params.shards} {output} {input.classes} {input.graphs} {params.deep}")


PUBLISHED += all_shards("ideals", IDEAL_SHARDS)
