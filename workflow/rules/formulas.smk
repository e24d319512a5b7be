"""Formulas for the graphs of degree 1 that the half-trek criterion misses."""

FORMULA_SHARDS = 4 if PLAN.deep else 1


rule formulas:
    input:
        swept_shards,
    output:
        shard_of("formulas"),
    log:
        "logs/formulas/{nodes}-{shard}.log",
    params:
        code=code("formulas"),
        deep=lambda wildcards: f"--deep --shards {FORMULA_SHARDS}" if PLAN.deep and wildcards.nodes == "5" else "",
    resources:
        mem_mb=1000,
        runtime=20,
    shell:
        stage("formulas", "{input} {output} --shard {wildcards.shard} {params.deep}")


PUBLISHED += all_shards("formulas", FORMULA_SHARDS)
