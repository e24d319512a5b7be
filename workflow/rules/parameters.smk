"""The number of values of each parameter."""


rule parameters:
    input:
        shard_of("swept"),
    output:
        shard_of("parameter_degrees"),
    log:
        "logs/parameters/{nodes}-{shard}.log",
    params:
        code=code("parameters"),
    resources:
        mem_mb=1500,
        runtime=30,
    shell:
        stage("parameters", "{wildcards.nodes} {input} {output}")


PUBLISHED += [path for nodes in SIZES for path in expand(shard_of("parameter_degrees"), nodes=nodes, shard=PLAN.shards(nodes))]
