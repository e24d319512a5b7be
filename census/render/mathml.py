"""Typeset formulas as MathML, in the names of the variables."""

from collections.abc import Sequence
from html import escape

from census.algebra.formula import ATOM, PRODUCT, Tree, binding, signed_terms, square_rows
from census.model.definitions import Call
from census.render.symbols import meaning

_PLUS, _MINUS = "<mo form='infix'>+</mo>", "<mo form='infix'>−</mo>"


class Typesetter:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def lines(self, tree: Tree) -> str:
        """Return HTML in which each term is an element of its own, as browsers break lines only between elements."""
        match tree:
            case Call("where", (body, *named)):
                pairs = zip(named[::2], named[1::2], strict=True)
                return self.lines(body) + "".join(f"<br>with {self.lines(a)} = {self.lines(b)}" for a, b in pairs)
        return "<wbr>".join(f"<math displaystyle='true'>{term}</math>" for term in self._terms(tree))

    def _terms(self, tree: Tree) -> list[str]:
        return [
            ((_MINUS if minus else _PLUS) if place else "<mo>−</mo>" * minus) + self._operand(term, PRODUCT)
            for place, (minus, term) in enumerate(signed_terms(tree) or [(False, 0)])
        ]

    def _row(self, tree: Tree) -> str:
        return f"<mrow>{''.join(self._terms(tree))}</mrow>"

    def _bracketed(self, tree: Tree) -> str:
        return f"<mrow><mo stretchy='false'>(</mo>{self._row(tree)}<mo stretchy='false'>)</mo></mrow>"

    def _symbol(self, name: str, power: str = "") -> str:
        letter, subscript = escape(name), ""
        if found := meaning(name, self._names):
            variables = ("→" if found.directed else ",").join(found.variables)
            letter, subscript = found.letter, variables + (f"; group {found.group}" if found.group else "")
        elif name[1:].isdigit():
            letter, subscript = escape(name[0]), name[1:]
        base = f"""<mi{" mathvariant='normal'" if found else ""}>{letter}</mi>"""
        if not subscript:
            return f"<msup>{base}{power}</msup>" if power else base
        tag = "msubsup" if power else "msub"
        return f"<{tag}>{base}<mtext>{escape(subscript)}</mtext>{power}</{tag}>"

    def _operand(self, tree: Tree, needed: int) -> str:
        if binding(tree) < needed:
            return self._bracketed(tree)
        match tree:
            case str():
                return self._symbol(tree)
            case Call("*", factors):
                return "<mspace width='0.17em'></mspace>".join(self._operand(factor, PRODUCT) for factor in factors)
            case Call("/", (above, below)):
                return f"<mfrac>{self._row(above)}{self._row(below)}</mfrac>"
            case Call("^", (str(base), power)):
                return self._symbol(base, self._row(power))
            case Call("^", (base, power)):
                return f"<msup><mrow>{self._operand(base, ATOM)}</mrow>{self._row(power)}</msup>"
            case Call("det", entries):
                rows = ("".join(f"<mtd>{self._row(entry)}</mtd>" for entry in row) for row in square_rows(entries))
                return f"<mtable class='determinant'>{''.join(f'<mtr>{row}</mtr>' for row in rows)}</mtable>"
            case Call("sqrt", (operand,)):
                return f"<msqrt>{self._row(operand)}</msqrt>"
            case Call(function, (operand,)):
                return f"<mi>{escape(function)}</mi>{self._bracketed(operand)}"
        return f"<mn>{escape(str(tree))}</mn>"
