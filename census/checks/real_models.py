"""Check `real_models` and `model_classes`. The samples are solved exactly, which the stage did for few of them."""

from collections.abc import Iterator
from itertools import chain, islice

from flint import fmpq, fmpq_mat

from census.algebra.formula import Formula, value_of
from census.algebra.polynomial import covariance_name, covariance_pairs
from census.equivalence.local_changes import reversals
from census.equivalence.real_points import Sampler, breaks_bound, eigenvalue_bounds, has_complex_parameters
from census.equivalence.same_model import fills_variety, lean_subgraphs, reduced
from census.geometry.explicit_solution import has_explicit_solution
from census.graph.label import LARGEST_CLASSIFIED, decode
from census.graph.mixed import MixedGraph
from census.identify.degree import is_finite_to_one
from census.kernels.jit import Matrix
from census.kernels.linalg import principal_block
from census.model.rational import positive_definite
from census.store.laws import Unchecked, broken_laws
from census.store.reader import Census, Row
from census.store.sample import sample_rows
from census.store.tables.existence import EXPLICIT, SUBGRAPH
from census.store.tables.graphs import permutation_images
from census.store.tables.real_models import GROUNDS, PART

USES = ("graphs", "extents", "model_classes", "real_models")
# A check draws this many graphs for each of the grounds, classes for each size and points for each, with this radius.
GRAPHS, CLASSES, POINTS, RADIUS = 6, 6, 3, 1 << 10
# A real point of an infinite fibre is sought in this many subgraphs.
SUBGRAPHS = 4

_FITTING = " OR ".join(f"(extent, grounds) = ('{extent}', '{each}')" for extent in GROUNDS for each in GROUNDS[extent])
_FILLS = f"coalesce(extent <> '{PART}', false)"
_GRAPH_LAWS = {
    "is not both in `graphs` and in `real_models`": "nodes IS NOT NULL AND listed",
    "has an extent that its grounds do not give": f"coalesce(extent, grounds) IS NULL OR {_FITTING}",
    "has odd degree, so it fills its variety": f"coalesce(degree, 0) % 2 = 0 OR {_FILLS}",
    "is globally identifiable, so it is whole": f"NOT globally_identifiable OR grounds = '{SUBGRAPH}'",
    "has a stray relabelling, or lacks one": f"unmoved = ({_FILLS} OR representative IS NULL)",
}
_CLASS_LAWS = {
    "has other members than it counts": "members = counted",
    "has members of another size or algebraic class": "sizes = [nodes] AND classes = [class_id]",
    "has another id than its representative's": "coalesce(model_class_id, representative) = representative",
    "is undecided, though all on up to 4 nodes are decided": (
        f"nodes >= {LARGEST_CLASSIFIED} OR model_class_id IS NOT NULL"
    ),
    "has an id without being decided": "model_class_id IS NULL OR extents[1] IS NOT NULL",
    "mixes parts with others, or has a witness that it should not": (
        f"CASE WHEN witness IS NULL THEN NOT list_contains(extents, '{PART}') ELSE extents = ['{PART}'] END"
    ),
    "has symmetries that it should not, or lacks them": "(symmetries IS NULL) = fills",
    "has an inequality that it should not, or lacks one": (
        "(inequality IS NOT NULL) = (quadratic AND NOT fills) OR coalesce(inequality, model_class_id::VARCHAR) IS NULL"
    ),
}


def _has_real_parameters(graph: MixedGraph, sigma: Matrix) -> bool | None:
    """Say whether Σ is in the model. An infinite fibre is searched in subgraphs, where a failure proves nothing."""
    from census.identify.real import fibre_size  # The laws are checked without Singular too.

    if is_finite_to_one(graph) and (found := fibre_size(graph, fmpq_mat(sigma))) is not None:
        return found.real > 0
    lean = chain.from_iterable(map(lean_subgraphs, (reduced(graph), graph, *islice(reversals(graph), 8))))
    fibres = (fibre_size(subgraph, fmpq_mat(sigma)) for subgraph in islice(filter(is_finite_to_one, lean), SUBGRAPHS))
    return any(fibre and fibre.real for fibre in fibres) or None


def _member_problems(row: Row, to_class: dict[int, tuple[int, ...]]) -> Iterator[str]:
    graph, name = decode(row["id"]), f"graph {row['id']}"
    if (
        (row["grounds"] == SUBGRAPH) != fills_variety(graph)
        or row["grounds"] == EXPLICIT
        and not any(map(has_explicit_solution, (graph, *lean_subgraphs(graph))))
    ):
        yield f"{name} has other grounds when they are sought again"
    if not row["representative"]:
        return
    if row["model_permutation"]:
        nodes = permutation_images(row["model_permutation"])
    else:
        nodes = tuple(to_class[row["representative"]].index(label) for label in to_class[row["id"]])
    other = decode(row["representative"]).induced(nodes)
    for source, target in ((graph, other), (other, graph)) if is_finite_to_one(other) else ():
        found = [_has_real_parameters(target, sigma) for sigma in Sampler([source]).matrices(POINTS, RADIUS)]
        if False in found:
            yield f"{name} and its representative have different models"
        elif None in found:
            yield Unchecked(f"that {name} has the model of its representative, as a fibre is infinite")
    if row["witness"] and _has_real_parameters(graph, row["witness"]):
        yield f"{name} has real parameters for its witness"


def _sign(row: Row, sigma: Matrix) -> int:
    entries = {covariance_name(a, b): fmpq(sigma[a][b]) for a, b in covariance_pairs(row["nodes"])}
    return int(value_of(row["tree"], entries).numer())


def _class_problems(row: Row, to_class: tuple[int, ...]) -> Iterator[str]:
    graph, name, witness = decode(row["representative"]), f"model class {row['representative']}", row["witness"]
    variety = decode(row["class_id"]).induced(to_class)
    if witness != list(map(list, zip(*witness, strict=True))) or not positive_definite(fmpq_mat(witness)):
        yield f"{name} has a witness that is no covariance matrix"
    elif not has_complex_parameters(variety, witness) and not has_complex_parameters(graph, witness):
        yield f"{name} has a witness without complex parameters"
    elif _has_real_parameters(graph, witness) is not False and not any(
        breaks_bound(witness, *bound) for bound in eigenvalue_bounds(graph)
    ):
        yield f"{name} has a witness that is not proved to lie outside it"
    if row["inequality"]:
        for sigma in (witness, *Sampler([variety, graph]).matrices(2 * POINTS, RADIUS)):
            if (_sign(row, sigma) > 0) != _has_real_parameters(graph, sigma):
                yield f"{name} has an inequality that disagrees with the solutions"
        own = list(Sampler([graph]).matrices(POINTS, RADIUS))
        symmetries = list(map(permutation_images, row["symmetries"]))[-8:]
        if any(_sign(row, principal_block(sigma, images)) < 0 for images in symmetries for sigma in own) or any(
            _sign(row, principal_block(witness, images)) > 0 for images in symmetries
        ):
            yield f"{name} has a symmetry that changes it"


def problems(census: Census) -> Iterator[str]:
    sizes = ", ".join(map(str, census.manifest.sizes_of("extents")))
    # The laws read few columns, so one pass reduces the graphs to the kinds that there are.
    census.execute(
        f"""CREATE OR REPLACE TEMP TABLE kinds AS
        SELECT nodes, class_id, degree, globally_identifiable, listed, extent, grounds, representative,
            model_permutation IS NULL AS unmoved, arg_min(id, hash(id)) AS id, count(*) AS graphs
        FROM (FROM graphs WHERE nodes IN ({sizes})) FULL JOIN (SELECT *, true AS listed FROM extents) USING (id)
        GROUP BY ALL"""
    )
    yield from broken_laws(census, "kinds", _GRAPH_LAWS, "id")
    members = f"""SELECT representative, sum(graphs) AS counted, list(DISTINCT nodes) AS sizes,
        list(DISTINCT class_id) AS classes, list(DISTINCT extent) AS extents, bool_or({_FILLS}) AS fills,
        bool_or(coalesce(degree, 0) = 2) AS quadratic
        FROM kinds WHERE representative IS NOT NULL GROUP BY representative"""
    faults = list(
        broken_laws(
            census, f"model_classes FULL JOIN ({members}) USING (representative)", _CLASS_LAWS, "representative"
        )
    )
    if faults:
        yield from faults
        return

    chosen = [row["id"] for row in sample_rows(census, "kinds", "id", GRAPHS, per="grounds")]
    rows = census.select(f"FROM real_models WHERE id IN ({', '.join(map(str, chosen))}) ORDER BY id")
    classes = sample_rows(census, "model_classes", "representative", CLASSES, "witness IS NOT NULL", per="nodes")
    needed = {*chosen, *(row["representative"] for row in rows + classes if row["representative"])}
    labels = census.select(f"SELECT id, class_permutation FROM graphs WHERE id IN ({', '.join(map(str, needed))})")
    to_class = {row["id"]: permutation_images(row["class_permutation"]) for row in labels}
    for row in rows:
        yield from _member_problems(row, to_class)
    for row in classes:
        row["tree"] = row["inequality"] and Formula.stored(row["inequality"]).tree
        yield from _class_problems(row, to_class[row["representative"]])
    yield Unchecked("that graphs have the model of a representative whose fibres are infinite")
    yield Unchecked("that models with different `model_classes.model_class_id` differ in every relabelling")
