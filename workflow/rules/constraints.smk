"""Each class's constraints and properties."""


rule constraints:
    input:
        classes="shards/classes/{nodes}-0.parquet",
        graphs=graph_shards,
    output:
        constraints="shards/constraints/{nodes}-0.parquet",
        properties="shards/class_properties/{nodes}-0.parquet",
    log:
        "logs/constraints/{nodes}.log",
    params:
        code=code("constraints"),
    resources:
        mem_mb=1000,
        runtime=10,
    shell:
        stage("constraints", "{wildcards.nodes} {output.constraints} {output.properties} {input.classes} {input.graphs}")


PUBLISHED += all_shards("constraints") + all_shards("class_properties")
