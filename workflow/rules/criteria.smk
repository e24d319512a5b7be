"""The graphical criteria."""


rule criteria:
    input:
        swept_shards,
    output:
        "shards/criteria/{nodes}-0.parquet",
    log:
        "logs/criteria/{nodes}.log",
    params:
        code=code("criteria"),
    resources:
        mem_mb=1000,
        runtime=10,
    shell:
        stage("criteria", "{wildcards.nodes} {output} {input}")


PUBLISHED += all_shards("criteria")
