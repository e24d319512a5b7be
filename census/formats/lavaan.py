"""Read lavaan's model syntax. Most models come in it, so it is cut up by regular expressions and loads no parser."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple
from urllib.parse import unquote

from census.errors import InputError, excerpt
from census.formats import expressions
from census.formats.builder import Builder, check_edge_count, check_token_count, refusal
from census.formats.expressions import NAME, NUMBER, STRING, split
from census.formats.lavaan_defaults import GROUPS_ASSUMED, Settings, set_up
from census.formats.options import DEFAULTS, ReadOptions
from census.formats.parameters import (
    INTERCEPT,
    LOADING,
    REGRESSION,
    ZERO,
    Entry,
    Key,
    Relation,
    Table,
    check_group_count,
)
from census.model.table import Model

_OPERATOR = re.compile(rf"{STRING}|([=<][ \t]*+~|~[ \t]*+\*[ \t]*+~|~[ \t]*+~|~|==|:=|[<>]=?|[|%])")
_BLOCK = re.compile(r"(?i)(group|level|block|class)\s*+:(?!=)\s*+([^~]*)")
_VARIABLE = re.compile(rf"{NAME}(?:\s*+:\s*+{NAME})?")
_CALL = re.compile(rf"(?s)({NAME})\s*+\((.*)\)")
_GUESS = re.compile(rf"(?<![\w.])\(?(-?{NUMBER})\)?\s*+\?")
_ALIAS = re.compile(r"^# (\S++) stands for \[(.*)\]$", re.MULTILINE)
_FOREIGN_OPERATORS = {
    "~*~": "scales an ordinal variable, which is outside the model",
    "|": "sets thresholds of an ordinal variable, which is outside the model",
    "%": "weights a group, which is outside the model",
}

# The modifiers of a term give some fields of `Entry` one value, or one for each group.
Modifiers = dict[str, list[Any]]


class _Term(NamedTuple):
    key: Key
    modifiers: Modifiers
    line: int
    block: str | None


def _operator(text: str) -> re.Match[str] | None:
    return next((found for found in _OPERATOR.finditer(text) if found[1]), None)


def _statements(code: str) -> Iterator[tuple[int, str]]:
    """Yield each statement with its first line. As in lavaan, a line without an operator continues the one before."""
    start, parts, complete = 1, list[str](), False
    for number, line in enumerate(code.split("\n"), 1):
        for part in filter(None, map(str.strip, line.split(";"))):
            opens = bool(_operator(part) or _BLOCK.fullmatch(part))
            if (
                parts
                and (opens or (complete and part.startswith("efa(")))
                and (complete or not parts[-1].endswith(("+", "*")))
            ):
                yield start, " ".join(parts)
                parts, complete = [], False
            start, complete = start if parts else number, complete or opens
            parts.append(part)
    if parts:
        yield start, " ".join(parts)


def _value(text: str) -> str | Fraction | None:
    """Return a label, a number, or None for `NA`."""
    if re.fullmatch(STRING, text):
        return "".join(text[1:-1].split())
    expression = expressions.parse(text) if not re.fullmatch(NAME, text) else text
    if isinstance(expression, str):
        return None if expression in ("NA", "NA_real_") else expression
    weights, constant = expressions.linear_form(expression, text)
    if weights:
        raise InputError(f"the modifier {excerpt(text)} is neither a number nor a label")
    return constant


def _values(text: str, depth: int = 0) -> list[Any]:
    """Return the value for each group, from a list such as `a, 1`, `c(a, 1)` or `rep(a, 2)`."""
    values = []
    for part in split(text, ","):
        call = _CALL.fullmatch(part) if depth < 3 else None
        if call and call[1] == "c":
            values += _values(call[2], depth + 1)
        elif call and call[1] == "rep" and (repeat := re.fullmatch(r"(.*),\s*+(\d{1,2})\s*+", call[2])):
            values += _values(repeat[1], depth + 1) * int(repeat[2])
        else:
            values.append(_value(part))
        check_group_count(len(values))
    return values


class _LavaanReader:
    def __init__(self, aliases: dict[str, str], factors: set[str]) -> None:
        self.factors = factors
        self.builder = Builder()
        self.aliases = aliases
        self.spellings: dict[str, str] = {}
        self.terms: list[_Term] = []
        self.relations: list[Relation] = []
        self.group_blocks: list[str] = []
        self.rotated: dict[str, list[str]] = {}

    def variable(self, written: str, statement: str) -> str:
        # lavaan drops all spaces. We do so only in a factor's name, since elsewhere a `+` is more often missing.
        if " " in written and (joined := written.replace(" ", "")) in self.factors:
            written = joined
        if not _VARIABLE.fullmatch(written):
            start = _VARIABLE.match(written)
            rest = written[start.end() :] if start and not _CALL.fullmatch(written) else written
            problem = f"unexpected {excerpt(rest)}" if written else "a variable is missing"
            raise InputError(f"{problem} in {excerpt(statement)}, read as lavaan")
        written = "".join(written.split())
        name = self.aliases.get(written, written)
        if self.spellings.setdefault(name, written) != written:
            raise InputError(f"by a comment, {excerpt(written)} and another variable both stand for one name")
        self.builder.node(name)
        return name

    def modifiers(self, text: str) -> Modifiers:
        call = _CALL.fullmatch(text)
        function = call[1] if call else ""
        if function == "rv":
            raise InputError(f"{excerpt(text)} is a random slope, and levels are outside the model")
        if function in ("lower", "upper", "prior"):
            self.builder.note(f"The {'prior' if function == 'prior' else 'inequality'} {excerpt(text)} was not used.")
            return {}
        values = _values(call[2] if call and function in ("start", "label", "equal") else text)
        labels = [value or None if isinstance(value, str) else None for value in values]
        numbers = [value if isinstance(value, Fraction) else None for value in values]
        if function == "start":
            return {"start": numbers}
        if any(isinstance(value, str) for value in values):
            return {"label": labels} | ({"fixed": numbers} if set(numbers) != {None} else {})
        return {"fixed": numbers, "freed": [value is None for value in values]}

    def formula(self, left: str, operator: str, right: str, statement: str) -> None:
        lefts = []
        for term in split(left, "+"):
            *modifiers, written = split(term, "*")
            lefts.append(name := self.variable(written, statement))
            block = re.fullmatch(r"efa\s*\((.*)\)", modifiers[0]) if len(modifiers) == 1 else None
            if block and operator == LOADING:
                self.rotated[block[1]] = list(dict.fromkeys([*self.rotated.get(block[1], []), name]))
            elif modifiers:
                raise InputError(f"{excerpt(modifiers[0])} modifies the left side of a formula")
        terms: dict[str, Modifiers] = {}  # lavaan merges the modifiers of a variable that one formula repeats.
        for term in split(_GUESS.sub(r"start(\1)*", right.removeprefix("+")), "+"):
            *modifiers, written = split(term, "*")
            constant = written in ("0", "1") if operator == REGRESSION else (operator, right) == (LOADING, "0")
            merged = terms.setdefault("" if constant else self.variable(written, statement), {})
            if len(modifiers) > 1:
                self.builder.note(f"Each modifier in {excerpt(term)} was applied, though lavaan 0.6-14 keeps only one.")
            for found in [{"fixed": [ZERO]}] * (written == "0") + [self.modifiers(each) for each in modifiers]:
                for field, values in found.items():
                    if merged.setdefault(field, values) != values and field in ("fixed", "freed"):
                        raise InputError(f"the modifiers of {excerpt(written)} in {excerpt(statement)} contradict")
        check_edge_count(len(self.terms) + len(lefts) * len(terms), None)
        for name in lefts:
            if operator == LOADING and name in terms:
                raise InputError(f"{excerpt(f'{name} =~ {name}')} is a self-loop, which is outside the model")
            for other, merged in terms.items():
                key = Key.of(name, operator if other or operator == LOADING else INTERCEPT, other or name)
                self.terms.append(_Term(key, merged, self.builder.line or 0, next(reversed(self.group_blocks), None)))

    def statement(self, text: str) -> None:
        if block := _BLOCK.fullmatch(text):
            if block[1].lower() != "group":
                raise InputError(
                    f"{excerpt(text)} starts a {block[1].lower()}; levels and classes are outside the model"
                )
            self.group_blocks.append(block[2])
        elif not (found := _operator(text)):
            self.builder.note(f"The text before the first formula was skipped: {excerpt(text)}.")
        else:
            left, operator, right = (
                text[: found.start()].strip(),
                "".join(found[0].split()),
                text[found.end() :].strip(),
            )
            if operator in _FOREIGN_OPERATORS:
                raise InputError(f"`{operator}` in {excerpt(text)} {_FOREIGN_OPERATORS[operator]}")
            if "~" in operator:
                self.formula(left, operator, right, text)
            elif operator == ":=" and not re.fullmatch(NAME, left):
                raise InputError(f"{excerpt(left)} stands where the name of a definition belongs")
            else:
                sides = (side.replace('"', "") for side in (left, right))
                self.relations.append(Relation(next(sides), operator, next(sides), self.builder.line))

    def tables(self, asked: int | None, assumed: int) -> list[Table]:
        """Return what the formulas say of each group. `assumed` is their number if nothing else gives it."""
        blocks = list(dict.fromkeys(self.group_blocks))
        shown = len(blocks) or max((len(each) for term in self.terms for each in term.modifiers.values()), default=1)
        check_group_count(groups := asked or (shown if shown > 1 else assumed))
        check_edge_count(len(self.terms) * (1 if blocks else groups), None)
        if blocks and len(blocks) != groups:
            raise InputError(f"the model has {len(blocks)} `group:` blocks, and there are {groups} groups")
        if not asked and shown == 1 < assumed:
            self.builder.note(GROUPS_ASSUMED)
        tables: list[Table] = [{} for _ in range(groups)]
        for key, modifiers, line, block in self.terms:
            if blocks and block is None:
                raise refusal(line, f"{excerpt(str(key))} comes before the first `group:`")
            chosen = tables if block is None else [tables[blocks.index(block)]]
            if odd := [len(values) for values in modifiers.values() if len(values) not in (1, len(chosen))]:
                raise refusal(line, f"{excerpt(str(key))} has values for {odd[0]} groups, and there are {len(chosen)}")
            for group, table in enumerate(chosen):
                entry = Entry(**{field: values[group % len(values)] for field, values in modifiers.items()}, line=line)
                if None is not entry.fixed != entry.start is not None:
                    raise refusal(line, f"{excerpt(str(key))} has a fixed value and a start, which contradict")
                if (earlier := table.setdefault(key, entry)) is not entry:
                    if earlier.fixed != entry.fixed or None is not earlier.label != entry.label is not None:
                        raise refusal(line, f"{excerpt(str(key))} is stated twice, with other modifiers")
                    table[key] = replace(
                        earlier, freed=earlier.freed or entry.freed, label=earlier.label or entry.label
                    )
        return tables


def read_syntax(text: str, settings: Settings, grouped: bool = False) -> Model:
    """Return the model that lavaan sets up. `grouped` says that there are groups, be their number unknown."""
    check_token_count(text, "lavaan")
    statements = list(_statements(re.sub("[#!].*", "", text).replace("˜", "~")))
    lefts = [text.partition("=~")[0].replace(" ", "") for _, text in statements if "=~" in text]
    factors = {term.rpartition("*")[2] for left in lefts for term in left.split("+")}
    reader = _LavaanReader({alias: unquote(name) for alias, name in _ALIAS.findall(text)}, factors)
    for line, statement in statements:
        reader.builder.line = line
        try:
            reader.statement(statement)
        except InputError as error:
            raise refusal(line, str(error).removeprefix(f"line {line}: ")) from None
    if not reader.terms:
        raise InputError(f"{excerpt(text)} holds no formula such as `y ~ x`, read as lavaan")
    if reader.rotated:
        if settings.group_equal:
            raise InputError("an `efa()` block cannot be read together with group.equal")
        reader.builder.note("The `efa()` factors were read before rotation: uncorrelated, with a triangle of loadings.")
    tables = reader.tables(settings.groups, 2 if grouped or settings.group_equal else 1)
    blocks = list(reader.rotated.values())
    return set_up(reader.builder, tables, settings, reader.relations, blocks, copies=not reader.group_blocks)


def read(text: str, options: ReadOptions = DEFAULTS) -> Model:
    return read_syntax(text, Settings().with_options(options))
