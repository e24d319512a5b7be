"""Each criterion is a list of phases. A phase applies some rules in some derived graphs until none helps."""

from typing import NamedTuple

# The rules are flags, which a phase can combine.
REGRESSION, HALF_TREK, EDGEWISE, MINOR, INSTRUMENT = 1, 2, 4, 8, 16
# A scope is the graph itself, its mixed components, those of its ancestral subgraphs, or so on in alternation.
WHOLE, COMPONENTS, ANCESTRAL, RECURSIVE = range(4)


class Phase(NamedTuple):
    scope: int
    rules: int


class Criterion(NamedTuple):
    """`title` names it in reports, and `meaning` defines it in the schema."""

    title: str
    meaning: str
    phases: tuple[Phase, ...]


# A phase never loses by starting from what a weaker one solved, whose witnesses are simpler.
_HALF_TREK = (Phase(WHOLE, HALF_TREK),)
_DECOMPOSED = (*_HALF_TREK, Phase(COMPONENTS, HALF_TREK))
_ANCESTRAL = (*_DECOMPOSED, Phase(ANCESTRAL, HALF_TREK))
_EDGEWISE = (*_HALF_TREK, Phase(WHOLE, EDGEWISE), Phase(COMPONENTS, EDGEWISE))
_TREK_SEPARATION = (*_EDGEWISE, Phase(COMPONENTS, EDGEWISE | MINOR))

CRITERIA = {
    "simple_acyclic": Criterion(
        "no bows or cycles",
        "Theorem 8.1 of Drton's survey: the graph is simple and acyclic",
        (Phase(WHOLE, REGRESSION),),
    ),
    "instrumental_variables": Criterion(
        "instrumental variables",
        "a conditional instrument for each edge, which may be its own tail",
        (Phase(WHOLE, INSTRUMENT),),
    ),
    "htc": Criterion("half-trek", "the half-trek criterion on the whole graph", _HALF_TREK),
    "htc_decomposed": Criterion(
        "half-trek after decomposition", "the half-trek criterion in each mixed component", _DECOMPOSED
    ),
    "ancestral": Criterion(
        "ancestral decomposition",
        "the half-trek criterion in the mixed components of all ancestral subgraphs",
        _ANCESTRAL,
    ),
    "recursive": Criterion(
        "recursive decomposition",
        "the half-trek criterion after any alternation of ancestral subgraphs and mixed components",
        (*_ANCESTRAL, Phase(RECURSIVE, HALF_TREK)),
    ),
    "edgewise": Criterion("edgewise", "the edgewise half-trek criterion in each mixed component", _EDGEWISE),
    "edgewise_trek_separation": Criterion(
        "edgewise with trek separation",
        "the edgewise criterion and ratios of minors in each mixed component",
        _TREK_SEPARATION,
    ),
    "combined": Criterion(
        "all combined",
        "all the other criteria in turn, each using the edges that the others solve",
        (*_TREK_SEPARATION, Phase(WHOLE, INSTRUMENT), Phase(RECURSIVE, EDGEWISE | MINOR)),
    ),
}

# Each criterion solves every edge that those listed for it do.
EXTENDS = {
    "htc": ("simple_acyclic",),
    "htc_decomposed": ("htc",),
    "ancestral": ("htc_decomposed",),
    "recursive": ("ancestral",),
    "edgewise": ("htc_decomposed",),
    "edgewise_trek_separation": ("edgewise",),
    "combined": ("instrumental_variables", "recursive", "edgewise_trek_separation"),
}
