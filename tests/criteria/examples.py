"""For pairs of criteria, a small graph in which the first solves more edges than the second."""

SEPARATING = {
    ("htc", "simple_acyclic"): "1->2, 2->3, 2<->3",
    ("htc", "instrumental_variables"): "1->2, 3->2, 1<->2, 1<->3, 1<->4",
    ("instrumental_variables", "htc"): "1->2, 3->2, 1<->2",
    ("htc_decomposed", "htc"): "1->2, 1->3, 2->3, 3->4, 5->2, 5->4, 1<->2, 1<->4, 3<->5",
    ("ancestral", "htc_decomposed"): "1->2, 1->3, 2->3, 3->4, 5->2, 1<->2, 1<->4, 3<->5, 4<->5",
    ("recursive", "ancestral"): "1->3, 1->4, 2->3, 2->5, 2->6, 3->4, 3->6, 4->5, 5->6, 1<->4, 1<->6, 2<->3, 3<->4",
    ("edgewise", "htc_decomposed"): "1->2, 1->3, 2->4, 4->3, 5->2, 1<->2, 1<->4, 3<->5, 4<->5",
    ("edgewise_trek_separation", "edgewise"): "1->2, 2->3, 3->4, 4->5, 1<->2, 1<->3, 1<->4, 1<->5",
    ("combined", "edgewise_trek_separation"): "1->2, 2->1, 3->4, 4->5, 5->3, 1<->3, 1<->4, 2<->5",
}
