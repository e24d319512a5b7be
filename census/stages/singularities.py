"""Decide which classes of one size are smooth among the positive definite matrices."""

import time
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
import typer

from census.algebra.polynomial import covariance_pairs, identity, to_text
from census.algebra.terms import Terms
from census.geometry.singularities import CONE_WORK, SEARCHED_TERMS, Smoothness, singularity, smooth_reason
from census.graph.label import decode
from census.stages import job
from census.stages.generators import known_ideals
from census.store.reader import Row
from census.store.shards import read_shards, write_shard
from census.store.tables.singularities import SINGULARITIES

# The cone of an ideal that plain saturation did not finish is tried only up to this many terms.
_CONE_TERMS = 300


def _smoothness(row: Row, generators: list[Terms], codimension: int) -> Smoothness:
    n = row["nodes"]
    if codimension == 1:
        # At the identity only a hypersurface's terms of lowest order count, and they are few.
        (exponents, coefficients), orders = generators[0], generators[0].exponents @ (1 - np.array(identity(n)))
        if orders.min() > 1:
            generators = [Terms(exponents[orders == orders.min()], coefficients[orders == orders.min()])]
        elif len(orders) > SEARCHED_TERMS:
            return Smoothness("undecided")
    work = 0 if row["method"] == "prime" and sum(row["terms"]) > _CONE_TERMS else CONE_WORK
    return singularity(decode(row["class_id"]), [terms.polynomial(n) for terms in generators], codimension, work)


def run(output: Path, classes: Path, ideals: list[Path], graphs: list[Path] = typer.Option()) -> None:
    identifiable = set(read_shards(graphs, ["class_id"], pc.field("globally_identifiable"))["class_id"].to_pylist())
    found, codimensions = {}, {}
    for row in read_shards([classes]).to_pylist():
        class_id = row["class_id"]
        codimensions[class_id] = len(covariance_pairs(row["nodes"])) - row["dimension"]
        reason = smooth_reason(decode(class_id), codimensions[class_id], class_id in identifiable)
        found[class_id] = Smoothness("smooth", reason) if reason else Smoothness("undecided")
    # Smoothness everywhere settles the identity too, and any other verdict on a known ideal starts there.
    settled = {class_id for class_id, geometry in found.items() if geometry.status == "smooth"}
    for row, generators, unexpanded in known_ideals(classes, ideals, graphs):
        if (class_id := row["class_id"]) not in settled:
            settled.add(class_id)
            if not unexpanded:
                found[class_id] = _smoothness(row, generators, codimensions[class_id])
            elif unexpanded.multiplicity(identity(row["nodes"])) > 1:
                found[class_id] = Smoothness("singular", "identity", np.eye(row["nodes"], dtype=int).tolist())
            print(class_id, *found[class_id][:2], f"{time.process_time():.2f} s", flush=True)
    at_identity = {class_id: found[class_id].reason == "identity" for class_id in settled}
    rows = [{"class_id": key, "singular_at_identity": at_identity.get(key)} | found[key]._asdict() for key in found]
    for row in rows:
        row["tangent_cone"] = row["tangent_cone"] and list(map(to_text, row["tangent_cone"]))
    write_shard(SINGULARITIES, rows, output)


if __name__ == "__main__":
    job.main(run)
