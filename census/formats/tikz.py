"""Draw a model for LaTeX, laid out like the SVG. The picture needs the package tikz, and loads its library itself."""

import unicodedata

from census.formats.builder import BOTH
from census.formats.edges import edge_triples
from census.formats.layout import lay_out
from census.formats.svg import edge_values
from census.model.table import Model

_PIXELS_PER_CM = 45
_LARGEST_CM = 150  # TeX cannot compute with lengths of a few metres, so a larger picture is shrunk.
_SIGNS = {"\\": "backslash", "^": "asciicircum", "~": "asciitilde", "<": "less", ">": "greater", "|": "bar"}
_ESCAPES = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {sign: f"\\text{name}{{}}" for sign, name in _SIGNS.items()}
_GREEK = (
    r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho \varsigma "
    r"\sigma \tau \upsilon \varphi \chi \psi \omega "
    r"A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P \Sigma T \Upsilon \Phi X \Psi \Omega"
)
_ESCAPES |= {
    letter: f"${command}$"
    for letter, command in zip("αβγδεζηθικλμνξοπρςστυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ", _GREEK.split(), strict=True)
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c\u0327", "`'^~=u.\"rvc", strict=True))


def _latex(text: str) -> str:
    """Return text that every engine compiles. Where pdfLaTeX has no glyph, it prints the character's code."""
    letters = [""]
    for letter in unicodedata.normalize("NFKD", text):
        if letter in _ACCENTS:
            letters[-1] = f"\\{_ACCENTS[letter]}{{{letters[-1]}}}"
        elif letter in _ESCAPES or letter.isascii() or letter in "ßæÆøØœŒłŁı":
            letters.append(_ESCAPES.get(letter, letter))
        else:
            letters.append(f"\\ifdefined\\Umathchar {letter}\\else [U+{ord(letter):04X}]\\fi{{}}")
    return "".join(letters)


def write(model: Model) -> str:
    layout, values = lay_out(model), edge_values(model)
    extent = max(max(abs(box.centre.real), abs(box.centre.imag)) for box in layout.boxes) / _PIXELS_PER_CM
    scale = _LARGEST_CM / max(extent, _LARGEST_CM)

    def xy(point: complex) -> str:
        return f"({point.real * scale / _PIXELS_PER_CM:.2f}, {-point.imag * scale / _PIXELS_PER_CM:.2f})"

    lines = []
    for node, (box, name) in enumerate(zip(layout.boxes, model.names, strict=True), 1):
        rows = [_latex(row) for row in (box.lines if "".join(box.lines).count("…") == 0 else [name])]
        text = "\\\\{}".join(rows + [f"\\scriptsize {_latex(box.note)}"] * bool(box.note))
        lines.append(f"\\node[{'latent' if box.latent else 'observed'}] (v{node}) at {xy(box.centre)} {{{text}}};")
    for edge, curve in zip(edge_triples(model), layout.curves, strict=True):
        start, *stops = map(xy, curve.points)
        if scale == 1:  # To find the outline of a shrunken node, TikZ would undo the scale and overflow.
            start, stops[-1] = f"(v{edge[0] + 1})", f"(v{edge[2] + 1})"
        path = "".join(" .. controls {} and {} .. {}".format(*stops[i : i + 3]) for i in range(0, len(stops), 3))
        lines.append(f"\\draw[{'<->, dashed' if edge[1] == BOTH else '->'}] {start}{path};")
        if edge in values:
            lines.append(f"\\node[value] at {xy(curve.at(0.5))} {{{_latex(values[edge])}}};")
    styles = [
        f">=stealth, semithick, every node/.style={{scale={scale:.3g}, align=center, font=\\footnotesize}}",
        "observed/.style={draw, minimum size=6mm}",
        "latent/.style={draw, ellipse, inner sep=2pt, minimum size=8mm}",
        "value/.style={fill=white, inner sep=1pt, font=\\scriptsize}",
    ]
    opening = ["\\usetikzlibrary{shapes.geometric}"] * bool(model.latent)
    opening.append("\\begin{tikzpicture}[" + ",\n    ".join(styles if model.latent else styles[:2] + styles[3:]) + "]")
    return "\n".join([*opening, *(f"  {line}" for line in lines), "\\end{tikzpicture}"])
