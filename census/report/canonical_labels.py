"""Sections that choose among equal answers work in labels of their own, so that the user's have no influence."""

from typing import NamedTuple

from census.errors import LimitReached
from census.graph.mixed import MixedGraph, inverse_permutation
from census.graph.refinement import structural_images
from census.identify.parameters import ParameterDegrees
from census.report.degrees import degrees_of
from census.report.subject import Subject


class OwnLabels(NamedTuple):
    """The user's node v is images[v] in this graph, whose own node v is the user's labels[v], called names[v]."""

    graph: MixedGraph
    degrees: ParameterDegrees
    images: tuple[int, ...]
    labels: tuple[int, ...]
    names: list[str]
    # This limit left some of the degrees undecided.
    limit: LimitReached | None

    def named_pair(self, a: int, b: int, ordered: bool) -> list[str]:
        """Return the names of an edge's ends. Unless it is `ordered`, they come as in the user's list."""
        return [self.names[node] for node in ((a, b) if ordered or self.labels[a] < self.labels[b] else (b, a))]


def own_labels(subject: Subject) -> OwnLabels:
    images = subject.canonical.images if subject.canonical else structural_images(subject.graph)
    labels, (theirs, limit) = inverse_permutation(images), subject.shared(degrees_of)
    coefficients = {(images[a], images[b]): degree for (a, b), degree in theirs.coefficients.items()}
    errors = {(min(images[a], images[b]), max(images[a], images[b])): k for (a, b), k in theirs.errors.items()}
    names = [subject.named.names[label] for label in labels]
    degrees = ParameterDegrees(coefficients, errors)
    return OwnLabels(subject.graph.relabel(images), degrees, images, labels, names, limit)
