"""A TikZ picture for LaTeX, laid out like the SVG. It needs the package tikz and none of its libraries."""

from census.formats.builder import BOTH
from census.formats.edges import edge_triples
from census.formats.layout import lay_out
from census.graph.mixed import NamedGraph

_PIXELS_PER_CM = 50
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {
        sign: f"\\text{name}{{}}"
        for sign, name in zip(
            "\\^~<>|", ["backslash", "asciicircum", "asciitilde", "less", "greater", "bar"], strict=True
        )
    }
)


def _xy(point: complex) -> str:
    return f"({point.real / _PIXELS_PER_CM:.2f}, {-point.imag / _PIXELS_PER_CM:.2f})"


def write(named: NamedGraph) -> str:
    layout = lay_out(named)
    lines = [
        f"\\node (v{node + 1}) at {_xy(box.centre)} {{{name.translate(_ESCAPES)}}};"
        for node, (box, name) in enumerate(zip(layout.boxes, named.names, strict=True))
    ]
    for (a, arrow, b), arc in zip(edge_triples(named), layout.arcs, strict=True):
        first, second = (_xy((end + 2 * arc.control) / 3) for end in (arc.start, arc.end))
        style = "<->, dashed" if arrow == BOTH else "->"
        lines.append(f"\\draw[{style}] (v{a + 1}) .. controls {first} and {second} .. (v{b + 1});")
    options = ">=stealth, semithick, every node/.style={draw, rounded corners=2.5mm, minimum size=6mm, font=\\small}"
    return "\n".join([f"\\begin{{tikzpicture}}[{options}]", *(f"  {line}" for line in lines), "\\end{tikzpicture}"])
