"""Write `explanations` for one size, from its constraints and its ideals."""

from collections.abc import Sequence
from pathlib import Path

from census.algebra.polynomial import covariance_ring, from_text
from census.constraints.explain import ConstraintKind, simplest_kind
from census.constraints.minors import Minor, solved_in_turn
from census.constraints.slopes import Probe
from census.graph.label import decode
from census.kernels.bits import size
from census.stages import job
from census.store.reader import Row
from census.store.shards import read_shards, write_shard
from census.store.tables.constraints import EXPLANATIONS, KINDS


def _places(constraints: Row, generators: list[str], large: bool) -> list[int | None]:
    """Return for each generator the place in `KINDS` of its kind."""
    graph, freedom = decode(constraints["class_id"]), constraints["degrees_of_freedom"]
    if not constraints["minors"] and not constraints["verma"]:
        return [KINDS.index("other")] * len(generators)
    stored = {Minor.stored(entry): entry["minimal"] for entry in constraints["minors"]}
    if solved_in_turn(list(stored), graph.n) == freedom:
        return [KINDS.index("independence")] * len(generators)
    ring, probe = covariance_ring(graph.n), Probe(graph, freedom)
    expanded = {found: found.polynomial(graph.n) for found, minimal in stored.items() if minimal}
    independences = [polynomial for found, polynomial in expanded.items() if found.independence]
    minors = list(expanded.values())
    verma = [from_text(entry["polynomial"], ring) for entry in constraints["verma"]]
    witness = decode(constraints["verma"][0]["graph"]) if verma else graph
    # The constraints of an ideal that plain saturation did not finish have Gröbner bases that may not end either.
    order = None if large else tuple(sorted(range(graph.n), key=lambda node: size(witness.ancestors[node])))
    kinds = [ConstraintKind(polynomials, probe, order) for polynomials in (independences, minors, minors + verma)]
    return [simplest_kind(from_text(text, ring), kinds) for text in generators]


def tested_by(freedom: int, ranks: Sequence[int]) -> str:
    """Name the first kind whose constraints test every degree of freedom, from the ranks of the kinds' gradients."""
    return next((kind for kind, rank in zip(("none", *KINDS), (0, *ranks), strict=False) if rank == freedom), "other")


def explanation(constraints: Row, ideal: Row) -> Row:
    complete, freedom = ideal["status"] == "complete", constraints["degrees_of_freedom"]
    places = _places(constraints, ideal["generators"], ideal["method"] == "prime") if complete else [None]
    known = [place for place in places if place is not None]
    tested = tested_by(freedom, [constraints[f"{kind}_rank"] for kind in KINDS[:-1]])
    explained_by: str | None
    if tested in ("none", "other"):
        explained_by = tested
    elif KINDS.index("other") in known:
        explained_by = "other"
    else:
        explained_by = KINDS[max(known)] if known == places else None
    kinds = [None if place is None else KINDS[place] for place in places] if complete else None
    return {
        "class_id": constraints["class_id"],
        "explained_by": explained_by,
        "generator_kinds": kinds,
        "tested_by": tested,
    }


def run(output: Path, constraints: Path, ideals: list[Path]) -> None:
    ideal_of = {
        row["class_id"]: row for row in read_shards(ideals, ["class_id", "status", "generators", "method"]).to_pylist()
    }
    rows = read_shards([constraints]).to_pylist()
    write_shard(EXPLANATIONS, [explanation(row, ideal_of[row["class_id"]]) for row in rows], output)


if __name__ == "__main__":
    job.main(run)
