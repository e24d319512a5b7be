"""Find how much of its variety a graph's model fills, and the inequality that cuts it out if it is only a part."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple, TypedDict

from census.algebra.formula import Formula
from census.errors import LimitReached
from census.graph.mixed import MixedGraph, inverse_permutation
from census.identify.degree import half_trek_unsolved, identification
from census.kernels.linalg import principal_block
from census.report.section import Findings, Section
from census.report.subject import Subject
from census.store.reader import Row
from census.store.tables.existence import SUBGRAPH
from census.store.tables.graphs import permutation_images
from census.store.tables.real_models import ALMOST_WHOLE, ODD_SUBGRAPH, WHOLE

# Beyond the census, the inequality of a graph of degree 2 is worked out up to this size.
LARGEST_WITH_INEQUALITY = 8


class ExtentKeys(TypedDict, total=False):
    """These are the columns of `real_models`, in the user's labels. `inequality` is at least 0 on the model."""

    extent: str | None
    extent_grounds: str | None
    model_class_id: int | None
    inequality: Formula | None
    witness: list[list[int]] | None


class StoredModel(NamedTuple):
    """`row` is from `model_classes`. Unless the model fills its variety, the user's node v is images[v] there."""

    extent: str | None
    grounds: str | None
    row: Row
    images: tuple[int, ...] | None


def stored_model(subject: Subject) -> StoredModel | None:
    if not (subject.canonical and (member := subject.graph_row("extents")) and member["representative"]):
        return None
    labels = permutation_images(member["model_permutation"] or "")
    images = tuple(labels[image] for image in subject.canonical.images) if labels else None
    row = subject.census.rows("model_classes", member["representative"])[0]
    return StoredModel(member["extent"], member["grounds"], row, images)


def extent_of(subject: Subject) -> tuple[str | None, str | None]:
    """Return the extent and its grounds. Beyond the census, no witness is sought, so no model is found to be a part."""
    if stored := stored_model(subject):
        return stored.extent, stored.grounds
    from census.equivalence.same_model import fills_variety, may_have_boundary

    if fills_variety(subject.graph):
        return WHOLE, SUBGRAPH
    try:
        is_open = may_have_boundary(subject.graph, quick=True)
    except LimitReached:
        subject.require_thorough()
        is_open = subject.attempt(may_have_boundary, subject.graph, share=0.3)
    return (None, None) if is_open else (ALMOST_WHOLE, ODD_SUBGRAPH)


def _extent(subject: Subject, keys: Collection[str]) -> Findings:
    if not (stored := stored_model(subject)):
        extent, grounds = subject.shared(extent_of)
        return Findings(ExtentKeys(extent=extent, extent_grounds=grounds))
    witness, images = stored.row["witness"], stored.images or ()
    return Findings(
        ExtentKeys(
            extent=stored.extent,
            extent_grounds=stored.grounds,
            model_class_id=stored.row["model_class_id"],
            witness=witness and principal_block(witness, images),
        )
    )


def _computed_inequality(graph: MixedGraph) -> Formula | None:
    if graph.n > LARGEST_WITH_INEQUALITY or not half_trek_unsolved(graph):
        return None
    from census.equivalence.inequality import quadratic_of
    from census.equivalence.same_model import reduced

    with suppress(LimitReached):
        if identification(lean := reduced(graph), quick=True).degree == 2 and (quadratic := quadratic_of(lean)):
            return quadratic.inequality()
    return None


def _inequality(subject: Subject, keys: Collection[str]) -> Findings:
    if not (stored := stored_model(subject)):
        return Findings(ExtentKeys(inequality=_computed_inequality(subject.graph)))
    text, sources = stored.row["inequality"], inverse_permutation(stored.images or ())
    return Findings(ExtentKeys(inequality=text and Formula.stored(text).relabelled(sources)))


SECTIONS = (
    Section(("inequality",), _inequality),
    Section(("extent", "extent_grounds", "model_class_id", "witness"), _extent),
)
