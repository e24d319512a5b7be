"""Check what `class_properties` says of each class's members against all rows of `graphs`."""

from collections.abc import Iterator

from census.store.laws import broken_laws
from census.store.reader import Census

USES = ("graphs", "classes", "class_properties")

# A graph has n! / automorphisms labellings, which the relabellings of its class share equally.
_COUNTED = """classes JOIN class_properties USING (class_id) JOIN (
    SELECT class_id, min(size) AS fewest, sum(shares) AS labelled, arg_min(shares, size) AS sparsest,
        bool_or(bow_free) AS bow_free, bool_or(injective) AS injective, min(degree) AS least_degree
    FROM (
        SELECT class_id, num_directed + num_bidirected AS size, sum(720 // automorphisms) AS shares,
            bool_or(simple AND acyclic) AS bow_free, bool_or(globally_identifiable) AS injective, min(degree) AS degree
        FROM graphs GROUP BY 1, 2
    ) GROUP BY 1
) USING (class_id)"""
_LAWS = {
    "has other numbers of members than `graphs` gives": (
        "fewest_edges = fewest AND 720 * labelled_members = labelled * len(symmetries) "
        "AND (nodes = 6 OR 720 * sparsest_members = sparsest * len(symmetries))"
    ),
    "has flags that its members in `graphs` contradict": (
        "has_bow_free = bow_free AND has_globally_identifiable = injective "
        "AND has_degree_one = (least_degree IS NOT DISTINCT FROM 1) AND has_finite_to_one = (least_degree IS NOT NULL)"
    ),
}


def problems(census: Census) -> Iterator[str]:
    return broken_laws(census, _COUNTED, _LAWS)
