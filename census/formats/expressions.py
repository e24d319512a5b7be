"""Read arithmetic on labels, as lavaan and Mplus write it in fixed values, definitions and constraints."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

from census.errors import InputError, excerpt
from census.formats.limits import MAX_DEPTH, MAX_DIGITS, MAX_OPERATIONS
from census.model.definitions import Call, Expression, evaluate

NUMBER = r"(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
NAME = r"(?!\d|\.\d)[\w.\u0300-\u1dff]++"
STRING = r"""(?<!\\)(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
FUNCTIONS: Mapping[str, Callable[[float], float]] = {"sqrt": math.sqrt, "exp": math.exp, "log": math.log, "abs": abs}

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_ONE = ""  # A linear form has a weight for each label, and its constant under this key.
Form = dict[str, Fraction]


class Unsupported(InputError):
    """The expression is well formed, but calls a function that we do not compute with."""


def split(text: str, separators: str) -> list[str]:
    """Cut the text at each of the `separators` that is outside quotes, brackets and numbers."""
    parts, start, depth = [], 0, 0
    for found in re.finditer(rf"(?s){STRING}|(?<![\w.])[\d.]++[eE][-+]|[][(){{}}{separators}]", text):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if depth == 0 and found[0] in separators:
            parts.append(text[start : found.start()].strip())
            start = found.end()
    return [*parts, text[start:].strip()]


def number(text: str) -> Fraction:
    if len(text) > MAX_DIGITS or abs(int(text.lower().partition("e")[2] or 0)) > MAX_DIGITS:
        raise InputError(f"the number {excerpt(text)} is over the limit of {MAX_DIGITS} digits")
    return Fraction(text)


def parse(text: str, meaning: Callable[[str], Expression] = str) -> Expression:
    """Return the tree of an expression, in which `meaning` replaces each name."""
    words: list[str] = []

    def placeholder(found: re.Match[str]) -> str:
        words.append(found[0])
        return f" _{len(words) - 1} "

    def word(node: ast.Name) -> str:
        return words[int(node.id[1:])]

    def listed(nodes: list[ast.expr]) -> Iterator[Expression]:
        for node in nodes:
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and word(node.func) == "c":
                yield from listed(node.args)
            else:
                yield tree(node)

    def tree(node: ast.expr) -> Expression:
        match node:
            case ast.Name():
                return number(word(node)) if re.fullmatch(NUMBER, word(node)) else meaning(word(node))
            case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
                return Call(_SIGNS[type(sign)], (tree(left), tree(right)))
            case ast.UnaryOp(sign, operand):
                return Call("-", (Fraction(0), tree(operand))) if isinstance(sign, ast.USub) else tree(operand)
            case ast.Call(ast.Name() as function, [_, *_] as arguments):
                name, values = word(function).lower(), list(listed(arguments))
                if name in FUNCTIONS and len(values) == 1:
                    return Call(name, tuple(values))
                if values and (name == "sum" or (name == "mean" and len(arguments) == 1)):
                    total = reduce(lambda left, right: Call("+", (left, right)), values)
                    return total if name == "sum" else Call("/", (total, Fraction(len(values))))
                raise Unsupported(f"the function {excerpt(word(function))} is none of {', '.join(FUNCTIONS)}")
        raise SyntaxError

    # Python has the same arithmetic as R and Mplus, once their names and numbers are put aside.
    code = " ".join(re.sub(f"{NUMBER}|{NAME}", placeholder, text).replace("^", "**").split())
    too_large = InputError(f"{excerpt(text)} is over the limit of {MAX_OPERATIONS:,} operations, {MAX_DEPTH} deep")
    try:
        if len(words) + code.count("(") > MAX_OPERATIONS:
            raise too_large
        if not re.fullmatch(r"[-+*/(), _0-9]++", code):
            raise SyntaxError
        expression = tree(ast.parse(code, mode="eval").body)
    except SyntaxError:
        raise InputError(f"{excerpt(text)} is not an expression in labels, numbers and + - * / ^") from None
    except (RecursionError, MemoryError):
        raise too_large from None
    # Definitions that use each other can double in size with each line.
    level, size = [expression], 0
    for _ in range(MAX_DEPTH):
        level = [part for each in level if isinstance(each, Call) for part in each.arguments]
        if not level:
            return expression
        if (size := size + len(level)) > 2 * MAX_OPERATIONS:
            break
    raise too_large


class _NotLinear(Exception):
    pass


def _constant(form: Form) -> Fraction:
    if any(weight for label, weight in form.items() if label != _ONE):
        raise _NotLinear
    value = form.get(_ONE, Fraction(0))
    if max(abs(value.numerator), value.denominator) > 10 ** (3 * MAX_DIGITS):
        raise OverflowError
    return value


def _scaled(form: Form, factor: Fraction) -> Form:
    return {label: weight * factor for label, weight in form.items()}


def _product(left: Form, right: Form) -> Form:
    return _scaled(right, _constant(left)) if left.keys() <= {_ONE} else _scaled(left, _constant(right))


def _power(base: Form, power: Form) -> Form:
    value, exponent = _constant(base), _constant(power)
    exact = exponent.denominator == 1 and abs(exponent) <= MAX_DIGITS
    return {_ONE: value ** int(exponent) if exact else Fraction(repr(math.pow(value, exponent)))}


def _termwise(combine: Callable[[Any, Any], Any]) -> Callable[[Form, Form], Form]:
    return lambda left, right: {label: combine(left.get(label, 0), right.get(label, 0)) for label in left | right}


def _rounded(function: Callable[[float], float]) -> Callable[[Form], Form]:
    return lambda form: {_ONE: Fraction(repr(function(float(_constant(form)))))}


_LINEAR: Mapping[str, Callable[..., Form]] = {
    "+": _termwise(operator.add),
    "-": _termwise(operator.sub),
    "*": _product,
    "/": lambda left, right: _scaled(left, 1 / _constant(right)),
    "^": _power,
} | {name: _rounded(function) for name, function in FUNCTIONS.items()}


def linear_form(expression: Expression, written: str) -> tuple[Form, Fraction]:
    """Return the weight of each label and the constant. An irrational constant is rounded, as R rounds it."""
    try:
        form = evaluate(
            expression, lambda leaf: {leaf: Fraction(1)} if isinstance(leaf, str) else {_ONE: leaf}, _LINEAR
        )
        constant = _constant({_ONE: form.pop(_ONE, Fraction(0))})
        return {label: _constant({_ONE: weight}) for label, weight in form.items() if weight}, constant
    except _NotLinear:
        raise InputError(f"{excerpt(written)} is not linear in its labels, as a constraint must be") from None
    except (ArithmeticError, ValueError):
        raise InputError(f"{excerpt(written)} has no finite value within the limit on digits") from None


def number_text(value: Fraction) -> str:
    """Return a number in R's syntax: a decimal if that is exact, and otherwise a quotient."""
    if value.denominator == 1:
        return str(value)
    return repr(float(value)) if abs(value) < 2**53 and Fraction(repr(float(value))) == value else f"({value})"


def expression_text(expression: Expression, spelling: Mapping[str, str], nested: bool = False) -> str:
    """Return an expression in R's syntax, with each label as `spelling` gives it."""
    if isinstance(expression, str):
        return spelling[expression]
    if isinstance(expression, Fraction):
        return number_text(expression) if expression >= 0 else f"({number_text(expression)})"
    if expression.operation in FUNCTIONS:
        return f"{expression.operation}({expression_text(expression.arguments[0], spelling)})"
    left, right = expression.arguments
    chained = isinstance(left, Call) and left.operation == expression.operation != "^"
    sides = expression_text(left, spelling, not chained), expression_text(right, spelling, True)
    text = f" {expression.operation} ".join(sides)
    return f"({text})" if nested else text
