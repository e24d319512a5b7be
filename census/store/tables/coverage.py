"""These tables say what a census covers, and hold counts that stand in for the sizes too large to carry."""

from dataclasses import replace

from census.store.schema import Column, Table
from census.store.tables.graphs import GRAPHS, NODES

COMPLETENESS = Table(
    "completeness",
    "What this census covers: one row for each stored table and number of nodes. Other sizes have no rows there.",
    "Every stored table.",
    (
        NODES,
        Column("table_name", "VARCHAR", "The table."),
        Column("row_count", "BIGINT", "Its rows at this size."),
        Column("population", "VARCHAR", "The graphs of this size that the build went through."),
        Column(
            "complete",
            "BOOLEAN",
            "The build went through all graphs of this size, and no limit on work left a class without its answer.",
        ),
        Column("deep", "BOOLEAN", "It was a deep build."),
    ),
)

# A limit on work can leave these tables short. Each has the table that shows it, and the condition for an answer.
ANSWERED = {
    "explanations": ("explanations", "explained_by IS NOT NULL"),
    "extents": ("extents", "extent IS NOT NULL"),
    "ideals": ("ideals", "status = 'complete'"),
    "inclusions": ("ideals", "status = 'complete'"),
    "likelihood": ("likelihood", "ml_degree IS NOT NULL"),
    "model_classes": ("extents", "extent IS NOT NULL"),
    "singularities": ("singularities", "status <> 'undecided'"),
}

SUMMARISED = (
    "nodes",
    "num_directed",
    "num_bidirected",
    "acyclic",
    "simple",
    "ancestral",
    "dimension",
    "globally_identifiable",
    "finite_to_one",
    "degree",
    "generically_identifiable",
    "htc",
)
_GRAPH_COLUMNS = {column.name: column for column in GRAPHS.columns}

SUMMARY = Table(
    "summary",
    "The numbers of graphs with each combination of properties.",
    "Every size that `completeness` lists for it; in the release, that includes the acyclic graphs on 6 nodes.",
    (
        *(_GRAPH_COLUMNS[name] for name in SUMMARISED),
        Column("population", "VARCHAR", "The graphs of this size that are counted, as in `completeness`."),
        Column("graphs", "BIGINT", "The number of graphs up to isomorphism."),
        Column("labelled_graphs", "BIGINT", "The number of labelled graphs."),
        Column("example", "BIGINT", "The smallest id among them."),
    ),
)

SIX_NODE_INCONCLUSIVE = replace(
    GRAPHS,
    name="six_node_inconclusive",
    meaning="The graphs on 6 nodes that the half-trek criterion leaves inconclusive, with the columns of `graphs`.",
    covers="Acyclic graphs, in a census that went through them, as the release did.",
    columns=tuple(column for column in GRAPHS.columns if not column.name.startswith("class_")),
)
