"""A record's formulas as MathML, in the user's names. They are parsed, never evaluated."""

import ast
import re
from collections.abc import Sequence

from markupsafe import Markup, escape

from census.report.statements import formula_text

_TYPESET = 1200  # characters; a longer formula reads better as folded text
_FOLDED = 20_000
_PLUS, _MINUS = "<mo form='infix'>+</mo>", "<mo form='infix'>−</mo>"
_LETTERS = {"s": "σ", "l": "λ", "w": "ω"}


def _terms(node: ast.expr) -> list[tuple[str, ast.expr]]:
    """The terms of a sum, each with its sign."""
    terms = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        terms.append((_PLUS if isinstance(node.op, ast.Add) else _MINUS, node.right))
        node = node.left
    return [("", node), *reversed(terms)]


class _Typesetter:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = names

    def symbol(self, name: str) -> str:
        if found := re.fullmatch(r"([slw])_(\d+)_(\d+)", name):
            first, second = (escape(self.names[int(index) - 1]) for index in found.groups()[1:])
            subscript = f"<mtext>{first}{'→' if found[1] == 'l' else ','}{second}</mtext>"
            return f"<msub><mi mathvariant='normal'>{_LETTERS[found[1]]}</mi>{subscript}</msub>"
        if found := re.fullmatch(r"([a-z])(\d+)", name):
            return f"<msub><mi>{found[1]}</mi><mn>{found[2]}</mn></msub>"
        return f"<mi>{escape(name)}</mi>"

    def bracketed(self, node: ast.expr) -> str:
        return f"<mrow><mo stretchy='false'>(</mo>{self.row(node)}<mo stretchy='false'>)</mo></mrow>"

    def factor(self, node: ast.expr) -> str:
        return self.bracketed(node) if len(_terms(node)) > 1 else self.term(node)

    def row(self, node: ast.expr) -> str:
        return f"<mrow>{''.join(sign + self.factor(term) for sign, term in _terms(node))}</mrow>"

    def term(self, node: ast.expr) -> str:
        match node:
            case ast.Name(id=name):
                return self.symbol(name)
            case ast.Constant(value=int(number)):
                return f"<mn>{number}</mn>"
            case ast.UnaryOp(op=ast.USub()):
                return f"<mrow><mo>−</mo>{self.factor(node.operand)}</mrow>"
            case ast.BinOp(op=ast.Mult(), right=ast.UnaryOp() | ast.Constant()):
                return self.factor(node.left) + self.bracketed(node.right)
            case ast.BinOp(op=ast.Mult()):
                return f"{self.factor(node.left)}<mspace width='0.17em'></mspace>{self.factor(node.right)}"
            case ast.BinOp(op=ast.Div()):
                return f"<mfrac>{self.row(node.left)}{self.row(node.right)}</mfrac>"
            case ast.BinOp(op=ast.Pow()):
                base = self.term(node.left) if isinstance(node.left, ast.Name) else self.bracketed(node.left)
                if base.startswith("<msub>"):
                    return base.replace("msub>", "msubsup>").replace("</msubsup>", f"{self.row(node.right)}</msubsup>")
                return f"<msup>{base}{self.row(node.right)}</msup>"
            case ast.List(elts=cells):
                return f"<mtr>{''.join(f'<mtd>{self.row(cell)}</mtd>' for cell in cells)}</mtr>"
            case ast.Call(func=ast.Name(id="Determinant"), args=[ast.Call(args=[ast.List(elts=rows)])]):
                return f"<mtable class='determinant'>{''.join(map(self.term, rows))}</mtable>"
        raise SyntaxError(f"{ast.unparse(node)} cannot be typeset")

    def lines(self, node: ast.expr) -> str:
        """Each term is an element of its own, because browsers break lines only between elements."""
        match node:
            case ast.Call(func=ast.Call(func=ast.Name(id="Lambda"), args=[ast.Tuple(elts=names), body]), args=parts):
                pairs = zip(names, parts, strict=True)
                return self.lines(body) + "".join(f"<br>with {self.lines(a)} = {self.lines(b)}" for a, b in pairs)
        terms = (sign + self.factor(term) for sign, term in _terms(node))
        return "<wbr>".join(f"<math displaystyle='true'>{term}</math>" for term in terms)


def typeset(formula: str, names: Sequence[str]) -> Markup:
    """HTML for a formula that `sympy.sympify` reads."""
    if len(formula) > _FOLDED:
        return Markup("<em>{:,} characters: see the JSON</em>").format(len(formula))
    if len(formula) <= _TYPESET:
        try:
            return Markup(_Typesetter(names).lines(ast.parse(formula, mode="eval").body))
        except SyntaxError:
            pass
    folded = Markup("<details><summary>A formula of {:,} characters</summary><code>{}</code></details>")
    return folded.format(len(formula), formula_text(formula, names))
