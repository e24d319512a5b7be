"""Read Mplus's MODEL command, with the defaults of Mplus 8 for continuous variables on one level."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from census.errors import InputError, excerpt
from census.formats.builder import Builder, check_edge_count, check_node_count, check_token_count, refusal
from census.formats.expressions import NAME, NUMBER, number
from census.formats.lavaan_defaults import Variables, fix_rotation
from census.formats.limits import MAX_NAMES, MAX_OPERATIONS
from census.formats.mplus_commands import Command, Setting, Statement, commands, names, setting
from census.formats.options import ReadOptions
from census.formats.parameters import (
    COVARIANCE,
    INTERCEPT,
    LOADING,
    ONE,
    REGRESSION,
    ZERO,
    Entry,
    Key,
    Relation,
    Table,
    add_defaults,
    assemble,
    check_group_count,
    covariances,
)
from census.model.table import Model

_KEYWORD = re.compile(r"(?i)\||(?<![\w.])(?:BY|P?ON|P?WITH)(?![\w.])")
_PIECE = re.compile(
    rf"(?P<names>[\w.^]++(?:\s*+-\s*+[\w.^]++)?)(?:\s*+(?P<sign>[@*])(?:[ \t]*+(?P<value>[-+]?{NUMBER}))?)?"
    r"|\((?P<labels>[^()]*+)\)|(?P<end>\n)|(?P<stray>[^\s,])"
)
_OPERATORS = {"by": LOADING, "on": REGRESSION, "pon": REGRESSION, "with": COVARIANCE, "pwith": COVARIANCE}
_FOREIGN = [
    (r"(?i)\bXWITH\b", "is a product with a latent variable, and not linear"),
    (r"(?is)\|.*\b(?:ON|BY|AT)\b", "has a random slope, which is outside the model"),
    ("%", "belongs to a model with levels or classes, which is outside the model"),
    (r"[${]", "has a threshold or scale of an ordinal variable, which is outside the model"),
]
_INVARIANCE = {"conf": (), "metr": (LOADING,), "scal": (LOADING, INTERCEPT)}


class _Run(NamedTuple):
    """One pair of parentheses applies to these variables. Each comes with what `@` or `*` says of it."""

    items: list[tuple[str, Entry]]
    labels: str


class _MplusReader:
    def __init__(self, given: Setting) -> None:
        self.builder, self.given = Builder(), given
        self.spellings = {name.lower(): name for name in given.observed or ()}
        self.labels: dict[str, str] = {}
        self.latent: list[str] = []
        # These are the growth factors, each with whether its mean is free, and the variables that they describe.
        self.growth: dict[str, bool] = {}
        self.growing: set[str] = set()
        # Each set of exploratory factors has the group that it was stated for and a tie to other sets.
        self.rotated: dict[tuple[int | None, tuple[str, ...]], str] = {}
        self.stated = 0

    def declare_factors(self, statements: Sequence[Statement]) -> None:
        """List the factors in Mplus's order, which ranges of names follow: those of BY before those of `|`."""
        for wanted in "by", "|":
            for self.builder.line, text in statements:
                if (keyword := _KEYWORD.search(text)) and keyword[0].lower() == wanted:
                    for name in names(text[: keyword.start()]):
                        if name.lower() not in self.spellings:
                            self.spellings[name.lower()] = name
                            self.latent.append(name)
                        elif self.spellings[name.lower()] in (self.given.observed or ()):
                            raise InputError(f"{excerpt(name)} is an observed variable, and cannot be a factor too")
                    if len(self.latent) > MAX_NAMES:
                        check_node_count(len(self.latent))

    def variables(self, text: str) -> list[str]:
        """Return the variables in a list, where `y^` is the residual of y."""
        found = []
        for item in re.sub(r"\s*+-\s*+", "-", " ".join(text.split())).split():
            hat = "^" * item.endswith("^")
            for name in names(re.sub(r"\^(?=-|$)", "", item), self.given.observed or (), self.latent):
                if not re.fullmatch(NAME, name) or (self.given.observed and name.lower() not in self.spellings):
                    raise InputError(f"{excerpt(name)} is neither a factor nor among the variables in use")
                found.append(self.spellings.setdefault(name.lower(), name) + hat)
                self.builder.node(found[-1])
            check_edge_count(len(found), None)
        return found

    def runs(self, text: str) -> list[_Run]:
        """Cut a list of variables at its labels and line breaks, since a label serves only its own line."""
        runs = [_Run([], "")]
        for piece in _PIECE.finditer(text):
            if piece["stray"] or (piece["labels"] is not None and not runs[0].items):
                raise InputError(f"unexpected {excerpt(piece[0])} in {excerpt(text)}, read as Mplus")
            if piece["names"]:
                value = number(piece["value"]) if piece["value"] and piece["sign"] == "@" else None
                if piece["sign"] == "@" and value is None:
                    raise InputError(f"{excerpt(piece[0])} needs the value that it is fixed at")
                entry = Entry(value, freed=piece["sign"] == "*", line=self.builder.line)
                runs[-1].items.extend((name, entry) for name in self.variables(piece["names"]))
                check_edge_count(len(runs[-1].items) + self.stated, None)
            elif runs[-1].items:
                runs[-1:] = [runs[-1]._replace(labels=piece["labels"] or ""), _Run([], "")]
            elif piece["labels"] is not None:
                if runs[-2].labels:
                    raise InputError(f"{excerpt(piece[0])} in {excerpt(text)} labels no parameter")
                runs[-2] = runs[-2]._replace(labels=piece["labels"])
        if not runs[0].items:
            raise InputError(f"a variable is missing in {excerpt(text)}, read as Mplus")
        return [run for run in runs if run.items]

    def labelled(self, rows: Sequence[tuple[Key, Entry]], written: str) -> Iterator[tuple[Key, Entry]]:
        self.stated += len(rows)
        labels = [self.labels.setdefault(label.lower(), label) for label in names(written)] or [""]
        if len(labels) not in (1, len(rows)):
            raise InputError(f"{excerpt(written)} has {len(labels)} labels for {len(rows)} parameters")
        for place, (key, entry) in enumerate(rows):
            yield key, replace(entry, label=labels[place % len(labels)] or None)

    def growth_rows(self, factors: list[str], runs: list[_Run]) -> Iterator[tuple[Key, Entry]]:
        """Yield the loadings of a polynomial in time, with a factor for each power."""
        outcomes = [name for run in runs for name, _ in run.items]
        check_edge_count(self.stated + len(factors) * len(outcomes), None)
        if len(factors) > 10:
            raise InputError("the growth model is over the limit of 10 factors")
        self.growing.update(outcomes)
        for power, factor in enumerate(factors):
            # The intercepts of a factor's indicators already account for its first mean.
            self.growth[factor] = power > 0 or outcomes[0] not in self.latent
            for run in runs:
                rows = []
                for name, time in run.items:
                    if time.fixed is None and power > 1:
                        raise InputError(
                            f"the free time score of {excerpt(name)} would be squared, which is not linear"
                        )
                    value = ONE if power == 0 else None if time.fixed is None else time.fixed**power
                    rows.append((Key(factor, LOADING, name), Entry(value, freed=value is None, line=time.line)))
                yield from self.labelled(rows, run.labels if power == 1 else "")

    def rows(self, text: str, group: int | None) -> Iterator[tuple[Key, Entry]]:
        """Yield the parameters that one statement mentions."""
        if not (keyword := _KEYWORD.search(text)):
            means = text.startswith("[")
            if means and not re.fullmatch(r"(?:\[[^][]*+\]\s*+(?:\([^()]*+\)\s*+)?)++", text):
                raise InputError(f"the brackets of {excerpt(text)} do not enclose all of its variables")
            for items, labels in self.runs(re.sub(r"[][]", " ", text) if means else text):
                moments = [(Key(name, INTERCEPT if means else COVARIANCE, name), entry) for name, entry in items]
                yield from self.labelled(moments, labels)
            return
        word, lefts = keyword[0].lower(), self.variables(text[: keyword.start()])
        if not lefts or _KEYWORD.search(text, keyword.end()):
            raise InputError(f"{excerpt(text)} is not one statement; is a `;` or a variable missing?")
        runs = self.runs(text[keyword.end() :])
        if word == "|":
            yield from self.growth_rows(lefts, runs)
            return
        count, partners = sum(len(run.items) for run in runs), iter(lefts)
        if word.startswith("p") and count != len(lefts):
            raise InputError(f"{excerpt(text)} pairs {len(lefts)} variables with {count}")
        check_edge_count(self.stated + (1 if word.startswith("p") else len(lefts)) * count, None)
        for items, labels in runs:
            if word == "by" and labels.strip().startswith("*"):
                self.rotated[group, tuple(lefts)] = " ".join(labels.strip(" *").lower().split()[1:])
                items, labels = [(name, replace(entry, freed=True)) for name, entry in items], ""
            if word.startswith("p"):
                pairs = [(next(partners), item) for item in items]
            else:
                pairs = [(left, item) for left in lefts for item in items]
            # Two lists that overlap state each covariance once, and no variance.
            overlapping = word == "with" and len(lefts) * count > 1
            keys = {Key.of(a, _OPERATORS[word], b): entry for a, (b, entry) in pairs if a != b or not overlapping}
            if word == "by" and (loops := [key for key in keys if key.left == key.right]):
                raise InputError(f"{excerpt(loops[0].left)} is measured by itself, which is a self-loop")
            yield from self.labelled(list(keys.items()), labels)

    def table(self, statements: Sequence[Statement], group: int | None) -> Table:
        """Return what the statements say. A later mention of a parameter replaces an earlier one."""
        table = Table()
        for self.builder.line, text in statements:
            table.update(self.rows(text, group))
        return table

    def relations(self, statements: Sequence[Statement]) -> Iterator[Relation]:
        """Yield the statements of MODEL CONSTRAINT. The first equation of a NEW parameter defines it."""
        pending: dict[str, int] = {}
        curves: set[str] = set()
        for line, text in statements:
            if new := re.fullmatch(r"(?is)(NEW|PLOT)\s*+\((.*)\)", text):
                listed = names(re.sub(rf"\*\s*+(?:[-+]?{NUMBER})?", " ", new[2]))
                listed = [self.labels.setdefault(name.lower(), name) for name in listed]
                pending |= dict.fromkeys(listed if new[1].upper() == "NEW" else (), line)
                curves |= set(listed) - pending.keys()
        for self.builder.line, text in _unrolled(statements):
            if re.match(r"(?i)(?:NEW|LOOP|PLOT)\s*+\(", text):
                continue
            spelt = re.sub(f"{NUMBER}|{NAME}", lambda word: self.labels.get(word[0].lower(), word[0]), text)
            if not (parts := re.fullmatch(r"([^=<>]++)([=<>])([^=<>]++)", spelt)):
                raise InputError(f"{excerpt(text)} is neither an equation nor an inequality")
            left, sign, right = (" ".join(part.split()) for part in parts.groups())
            if left in curves:
                continue
            sign = sign if sign != "=" else ":=" if pending.pop(left, None) else "=="
            yield Relation(left, sign, right, self.builder.line)
        for name, self.builder.line in pending.items():
            raise InputError(f"the NEW parameter {excerpt(name)} has no definition; only linear constraints are read")


def _unrolled(statements: Sequence[Statement]) -> Iterator[Statement]:
    """Write out each loop such as `DO(1, 3) d# = a# - b#`."""
    size = 0
    for line, text in statements:
        loop = re.fullmatch(r"(?is)DO\s*+\(\s*+(\d{1,4})\s*+,\s*+(\d{1,4})\s*+\)(.*)", text)
        for index in range(int(loop[1]), int(loop[2]) + 1) if loop else [0]:
            if loop and (size := size + len(text)) > 20 * MAX_OPERATIONS:
                raise InputError("the DO loops are over the limit on the size of constraints")
            yield Statement(line, loop[3].replace("#", str(index)).strip() if loop else text)


def _complete(reader: _MplusReader, table: Table, observed: list[str], later: bool, shared: Sequence[str]) -> None:
    """Add the defaults of one group. `later` says that it is not the first, and `shared` what the groups share."""
    given, groups = reader.given, len(reader.given.groups)
    roles = Variables({key: entry for key, entry in table.items() if "^" not in key.left + key.right})
    roles.final = [name for name in roles.final if Key(name, REGRESSION, f"{name}^") not in table]
    add_defaults(table, (Key(name, COVARIANCE, name) for name in observed + reader.latent))
    add_defaults(table, covariances(roles.pure_predictors, groups))
    if "noco" not in given.model:
        add_defaults(table, covariances(roles.exogenous_latent, groups))
        add_defaults(table, covariances(roles.final, groups))
    if given.means or any(key.operator == INTERCEPT for key in table):
        shifted, latent = later and INTERCEPT in shared, set(reader.latent)
        for name in observed + reader.latent:
            free = name not in reader.growing and (name not in latent or reader.growth.get(name) or shifted)
            add_defaults(table, [Key(name, INTERCEPT, name)], None if free else ZERO)


def _separate_residuals(reader: _MplusReader, tables: Sequence[Table]) -> list[str]:
    """Make each `y^` a latent parent of y, which takes over y's variance and covariances, and return them all."""
    hats = {name[:-1]: name for table in tables for key in table for name in key[::2] if name.endswith("^")}
    for table in tables:
        for key in [key for key in table if key.operator == COVARIANCE and hats.keys() & set(key[::2])]:
            table[Key.of(hats.get(key.left, key.left), COVARIANCE, hats.get(key.right, key.right))] = table.pop(key)
    for name, hat in hats.items():
        reader.builder.latent(hat)
        reader.builder.note("Residuals that are written with `^` covary only where WITH says so.")
        add_defaults(tables[0], [Key(name, REGRESSION, hat)], ONE)
        add_defaults(tables[0], [Key(name, COVARIANCE, name)], ZERO)
        add_defaults(tables[0], [Key(hat, COVARIANCE, hat)])
    return list(hats.values())


def _tables(reader: _MplusReader, overall: Table, specific: Sequence[Table]) -> list[Table]:
    """Return the whole table of each group. A group's own mention of a parameter frees it from the overall model."""
    residuals = _separate_residuals(reader, [overall, *specific])
    given, latent = reader.given, {*reader.latent, *residuals}
    for key in {key.left: key for key in reversed(overall) if key.operator == LOADING}.values():
        overall[key].fix_by_default(ONE)
    mentioned = [name for table in (overall, *specific) for key in table for name in key[::2]]
    observed = [name for name in dict.fromkeys(mentioned + (given.observed or [])) if name not in latent]
    check_node_count(len(observed))
    check_edge_count(len(specific) * len(overall), None)
    if len(levels := given.model & _INVARIANCE.keys()) > 1:
        raise InputError("ANALYSIS asks for several of CONFIGURAL, METRIC and SCALAR; give one at a time")
    shared = _INVARIANCE[min(levels, default="scal")]
    measured = {key.right for key in overall if key.operator == LOADING} - latent
    tables = [{key: replace(entry) for key, entry in overall.items()} | own for own in specific]
    for group, (table, own) in enumerate(zip(tables, specific, strict=True)):
        _complete(reader, table, observed, group > 0, shared)
        for key, entry in table.items():
            if len(tables) > 1 and key.operator in shared and key.right in measured and key not in own:
                entry.label = entry.label or (None if entry.fixed is not None else f"{key.left}.{key.right}")
    _release_fixed(tables)
    anchored: set[tuple[int | None, str]] = set()
    for group, table in enumerate(tables):
        for (owner, factors), tie in reader.rotated.items():
            if owner == group or (owner is None and (group, factors) not in reader.rotated):
                for place, key in enumerate(key for key in table if key.operator == LOADING and key.left in factors):
                    table[key].label = f"efa{tie}.{place + 1}" if tie else table[key].label
                identity = owner if LOADING in shared else group, tie or factors[0]
                if identity not in anchored:
                    anchored.add(identity)
                    fix_rotation(table, list(factors))
    return tables


def _release_fixed(tables: Sequence[Table]) -> None:
    """Take each label from the fixed parameters if a free one has it too: in Mplus, only free ones are held equal."""
    entries = [entry for table in tables for entry in table.values() if entry.label]
    values: dict[str | None, Fraction | None] = {entry.label: entry.fixed for entry in reversed(entries)}
    values |= {entry.label: None for entry in entries if entry.fixed is None}
    for entry in entries:
        if entry.fixed != values[entry.label]:
            entry.label = None


def _model(reader: _MplusReader, found: Sequence[Command]) -> Model:
    models = [command for command in found if command.name == "mode"]
    groups = reader.given.groups or [""]

    def statements(qualifier: str) -> list[Statement]:
        return [statement for command in models if command.qualifier == qualifier for statement in command.statements]

    for qualifier in dict.fromkeys(command.qualifier for command in models):
        if qualifier[:4] in ("indi", "test", "prio") and qualifier not in groups:
            reader.builder.note(f"MODEL {qualifier.upper()} does not change the model, and was not used.")
        elif qualifier and qualifier not in groups and qualifier[:4] != "cons":
            raise InputError(f"MODEL {excerpt(qualifier)} is not a group that GROUPING names")
    stated = [statement for qualifier in dict.fromkeys(["", *groups]) for statement in statements(qualifier)]
    if not stated:
        raise InputError("there is no MODEL command with a statement such as `y ON x;`, read as Mplus")
    for reader.builder.line, text in stated:
        for pattern, reason in _FOREIGN:
            if re.search(pattern, text[:5000]):
                raise InputError(f"{excerpt(text)} {reason}")
    reader.declare_factors(stated)
    overall = reader.table(statements(""), None)
    specific = [reader.table(statements(name), group) if name else {} for group, name in enumerate(groups)]
    constraints = [each for command in models if command.qualifier[:4] == "cons" for each in command.statements]
    relations = list(reader.relations(constraints))
    reader.builder.line = None
    tables = _tables(reader, overall, specific)
    for name in reader.latent:
        reader.builder.latent(name)
    roles = Variables(overall)
    if 0 < len(roles.exogenous) < len(roles.pure_predictors) and not any("^" in name for name in roles.observed):
        reader.builder.note("MODEL mentions the moments of only some predictors. All predictors were left to covary.")
    if reader.rotated:
        reader.builder.note("The exploratory factors were read before rotation, with a triangle of loadings.")
    return assemble(reader.builder, tables, relations)


def read(text: str, options: ReadOptions) -> Model:
    check_token_count(text, "Mplus")
    for option in "growth", "std_lv", "orthogonal", "group_equal":
        if getattr(options, option):
            raise InputError(f"the option {option.replace('_', '.')} is lavaan's; say it in the Mplus input instead")
    found = list(commands(text))
    given = setting(found)
    if given.groups and options.groups not in (None, len(given.groups)):
        raise InputError(f"the input names {len(given.groups)} groups, and there are {options.groups}")
    check_group_count(count := len(given.groups) or options.groups or 1)
    groups = given.groups or [f"g{group + 1}" for group in range(count)]
    reader = _MplusReader(given._replace(groups=groups, means=given.means or options.meanstructure))
    try:
        return _model(reader, found)
    except InputError as error:
        raise error if str(error).startswith("line ") else refusal(reader.builder.line, str(error)) from None
