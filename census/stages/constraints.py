"""Write `constraints` and `class_properties` for one size. Neither needs the ideals."""

from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from census.algebra.polynomial import to_text
from census.constraints.catalogue import Catalogue, catalogue
from census.constraints.members import member_chains
from census.constraints.minors import Minor
from census.constraints.verma import verma_polynomial
from census.equivalence.coarser import classify
from census.graph.bulk import Array, relabel_codes, relabelling_numbers
from census.graph.canonical import relabellings
from census.graph.flow import trek_system
from census.graph.label import decode, encode, pair_count
from census.kernels.bits import members
from census.stages import job
from census.store.reader import Row, fetch_rows
from census.store.shards import read_shards, write_shard
from census.store.tables.class_properties import CLASS_PROPERTIES, LISTED_MEMBERS
from census.store.tables.constraints import CONSTRAINTS
from census.store.tables.graphs import permutation_text
from census.store.views import parquet_scan

SUMMARIES = """
    SELECT class_id, min(edges) AS fewest_edges, max(edges) FILTER (ancestral) AS most_ancestral_edges,
        bool_or(acyclic AND simple) AS has_bow_free, bool_or(globally_identifiable) AS has_globally_identifiable,
        count(*) FILTER (degree = 1) > 0 AS has_degree_one, bool_or(finite_to_one) AS has_finite_to_one,
        sum($order // automorphisms)::BIGINT AS relabellings
    FROM graphs GROUP BY class_id"""
# The zero ideal has most of the graphs and no constraints, so only its sparsest members are read: from 4 nodes
# on, the complete DAGs alone are enough to fill its list.
_MEMBERS = """
    SELECT class_id, id, class_permutation::INTEGER AS permutation, edges::INTEGER AS edges, acyclic, automorphisms
    FROM graphs WHERE dimension < $full OR edges <= $full - nodes OR nodes < 4
    ORDER BY class_id, NOT acyclic, edges, num_bidirected, id DESC"""


def _labels(nodes: int) -> list[int]:
    return [node + 1 for node in members(nodes)]


def _sides(minor: Minor) -> Row:
    return {"row_nodes": _labels(minor.rows), "column_nodes": _labels(minor.columns)}


def constraints_row(class_id: int, codimension: int, found: Catalogue) -> Row:
    graph = decode(class_id)
    minors = []
    for minor, minimal, needed in found.minors:
        system = trek_system(graph, *minor)
        cut = {"left_cut": _labels(system.left_cut), "right_cut": _labels(system.right_cut)}
        minors.append(_sides(minor) | cut | {"minimal": minimal, "needed": needed})
    verma, listed = [], set()
    if found.verma:
        listed = {to_text(entry.minor.polynomial(graph.n)) for entry in found.minors if entry.minimal}
    for constraint, witness, needed in found.verma:
        text = to_text(verma_polynomial(constraint, graph.n))
        if text not in listed:
            listed.add(text)
            chain = {
                "graph": encode(witness),
                "ancestral_sets": list(map(_labels, constraint.chain.ancestral)),
                "blocks": [_labels(step.block) for step in constraint.chain.steps],
            }
            verma.append(chain | _sides(constraint.component_minor) | {"polynomial": text, "needed": needed})
    ranks = dict(zip(("independence_rank", "minor_rank", "verma_rank"), found.ranks, strict=True))
    return {
        "class_id": class_id,
        "degrees_of_freedom": codimension,
        "minors": minors,
        "verma": verma,
    } | ranks


def _membership(n: int, summary: Row, own: dict[str, Array], symmetries: Array, found: Catalogue) -> Row:
    order = np.lexsort((~own["acyclic"], own["edges"]))
    images = relabel_codes(n, own["code"][order[:LISTED_MEMBERS], None], symmetries)
    sparsest = own["edges"] == summary["fewest_edges"]
    common = relabel_codes(n, np.bitwise_and.reduce(own["code"][sparsest]), symmetries)
    separable = {statement[:2] for entry in found.minors if (statement := entry.minor.independence)}
    return summary | {
        # An ancestral graph's separable pairs are among those without an edge, and it is maximal if they are all.
        "has_maximal_ancestral": summary["most_ancestral_edges"] == pair_count(n) - len(separable),
        "labelled_members": summary["relabellings"] * len(symmetries) // len(relabellings(n)),
        "sparsest_members": int((len(symmetries) // own["automorphisms"][sparsest]).sum()),
        "common_graph": int(np.bitwise_and.reduce(common)),
        "first_members": list(dict.fromkeys(images.ravel().tolist()))[:LISTED_MEMBERS],
    }


def _add_coarser(n: int, name: str, patterns: list[list[Minor]], rows: list[Row]) -> None:
    for row, place in zip(rows, classify(n, patterns), strict=True):
        row[f"{name}_class_id"] = rows[place.leader]["class_id"]
        row[f"{name}_permutation"] = permutation_text(place.images)
        row[f"labelled_{name}_classes"] = place.labelled


def run(n: int, constraints: Path, properties: Path, classes: Path, graphs: list[Path]) -> None:
    full = pair_count(n + 1)
    with duckdb.connect(config={"threads": 1}) as connection:
        source = f"SELECT *, num_directed + num_bidirected AS edges FROM {parquet_scan(graphs)}"
        connection.execute(f"CREATE VIEW graphs AS {source}")
        summaries = fetch_rows(connection.execute(SUMMARIES, {"order": len(relabellings(n))}))
        everyone: dict[str, Any] = connection.execute(_MEMBERS, {"full": full}).fetchnumpy()
    everyone["code"] = relabel_codes(n, everyone["id"], relabelling_numbers(n, everyone["permutation"]))
    summary_of = {summary["class_id"]: summary for summary in summaries}
    constraint_rows, property_rows, patterns = [], [], []
    for row in read_shards([classes]).sort_by([("dimension", "descending"), ("class_id", "ascending")]).to_pylist():
        class_id, codimension = row["class_id"], full - row["dimension"]
        span = slice(*np.searchsorted(everyone["class_id"], [class_id, class_id + 1]))
        own = {name: column[span] for name, column in everyone.items()}
        symmetries = relabelling_numbers(n, row["symmetries"])
        found = catalogue(decode(class_id), codimension, member_chains(n, own["code"], symmetries))
        constraint_rows.append(constraints_row(class_id, codimension, found))
        property_rows.append(_membership(n, summary_of[class_id], own, symmetries, found))
        patterns.append([entry.minor for entry in found.minors])
    _add_coarser(n, "trek", patterns, property_rows)
    _add_coarser(n, "markov", [[minor for minor in found if minor.independence] for found in patterns], property_rows)
    write_shard(CONSTRAINTS, constraint_rows, constraints)
    write_shard(CLASS_PROPERTIES, property_rows, properties)


if __name__ == "__main__":
    job.main(run)
