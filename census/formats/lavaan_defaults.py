"""Add to a user's formulas what lavaan 0.6-14 does. The rows come in lavaan's own order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from census.errors import InputError, excerpt
from census.formats.builder import Builder, check_edge_count, check_node_count, refusal
from census.formats.options import ReadOptions
from census.formats.parameters import (
    COVARIANCE,
    INTERCEPT,
    LOADING,
    ONE,
    REGRESSION,
    WEIGHT,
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

GROUP_EQUAL = (
    *("loadings", "composite.loadings", "regressions", "intercepts", "means"),
    *("residuals", "residual.covariances", "lv.variances", "lv.covariances"),
)
GROUPS_ASSUMED = "The model does not say how many groups there are: 2 were assumed (--groups)."
_LISTED_DEFAULTS = 45


class Settings(NamedTuple):
    """These arguments of `lavaan()` shape the table. Their defaults are those of `sem()` and `cfa()`."""

    meanstructure: bool | None = None
    int_ov_free: bool = True
    int_lv_free: bool = False
    auto_fix_first: bool = True
    auto_fix_single: bool = True
    auto_var: bool = True
    auto_cov_lv_x: bool = True
    auto_cov_y: bool = True
    fixed_x: bool = True
    std_lv: bool = False
    orthogonal: bool = False
    orthogonal_x: bool = False
    orthogonal_y: bool = False
    effect_coding: tuple[str, ...] = ()
    group_equal: tuple[str, ...] = ()
    group_partial: tuple[str, ...] = ()
    # These two are ours. The predictors of a graph do not covary unless an edge says so.
    auto_cov_x: bool = True
    groups: int | None = None

    def with_options(self, options: ReadOptions) -> "Settings":
        """Return the settings with what the user has asked for besides."""
        settings = self._replace(**GROWTH) if options.growth else self
        asked = ("meanstructure", "std_lv", "orthogonal", "group_equal", "groups")
        return settings._replace(**{field: value for field in asked if (value := getattr(options, field))})


GROWTH: dict = {"meanstructure": True, "int_ov_free": False, "int_lv_free": True}


def _unique(names: Iterable[str], without: Iterable[str] = ()) -> list[str]:
    excluded = set(without)
    return [name for name in dict.fromkeys(names) if name not in excluded]


class Variables:
    """This lists the variables of one group's formulas, by the parts that they play."""

    def __init__(self, table: Table) -> None:
        self.latent = _unique(key.left for key in table if key.operator in (LOADING, WEIGHT))
        indicators = [key.right for key in table if key.operator == LOADING]
        outcomes = dict.fromkeys(key.left for key in table if key.operator == REGRESSION)
        predictors = [key.right for key in table if key.operator in (REGRESSION, WEIGHT)]
        covaried = [key for key in table if key.operator == COVARIANCE]
        others = [key[side] for side in (0, 2) for key in covaried]
        others += [key.left for key in table if key.operator == INTERCEPT]
        # A product is not exogenous if one of its parts is an outcome.
        products = [name for name in predictors if ":" in name and any(part in outcomes for part in name.split(":"))]
        self.observed = _unique([*indicators, *outcomes, *products, *predictors, *others], self.latent)
        self.pure_predictors = _unique(predictors, [*self.latent, *indicators, *outcomes])
        self.exogenous = _unique(self.pure_predictors, [*products, *others])
        self.exogenous_latent = _unique(self.latent, [*indicators, *outcomes])
        final = set(_unique(outcomes, [*indicators, *predictors]))
        self.final = [name for name in self.latent + self.observed if name in final]


def _fix_loadings(table: Table, settings: Settings, rotated: set[str]) -> set[str]:
    """Fix each factor's first loading, and return the indicators that are the only one of their only factor."""
    loadings = [key for key in table if key.operator == LOADING]
    if settings.auto_fix_first and not settings.std_lv and "loadings" not in settings.effect_coding:
        for factor, key in {key.left: key for key in reversed(loadings)}.items():
            if factor not in rotated:
                table[key].fix_by_default(ONE)
    factors, indicators = Counter(key.left for key in loadings), Counter(key.right for key in loadings)
    return {right for left, _, right in loadings if factors[left] == indicators[right] == 1 and left != right}


def _complete(table: Table, names: Variables, settings: Settings, later: bool, blocks: Sequence[list[str]]) -> None:
    """Add the defaults of one group. `later` says that it may differ in scale and mean from the first."""
    latent, exogenous, groups = set(names.latent), set(names.exogenous), settings.groups or 1
    rotated = {factor for block in blocks for factor in block}
    single = _fix_loadings(table, settings, rotated)
    errorless = {key.left for key in table if key.operator == WEIGHT} | (single if settings.auto_fix_single else set())
    rescaled = later and "loadings" in settings.group_equal and "lv.variances" not in settings.group_equal
    for name in _unique(names.observed, exogenous) + names.latent:
        entry = table.setdefault(Key(name, COVARIANCE, name), Entry(default=True))
        standardised = settings.std_lv and name in latent
        if standardised and rescaled and entry.default:
            continue
        if entry.default and name in single & errorless:
            entry.fix_by_default(ZERO)
        elif standardised:
            entry.fix_by_default(ONE)
        elif entry.default and (name in errorless or not settings.auto_var):
            entry.fix_by_default(ZERO)
    for wanted, members, orthogonal in (
        (settings.auto_cov_lv_x, names.exogenous_latent, settings.orthogonal_x),
        (settings.auto_cov_y, names.final, settings.orthogonal_y),
    ):
        for key in covariances(members if wanted else (), groups):
            zero = (settings.orthogonal or orthogonal) and key.left in latent and key.right in latent
            if key not in table:
                table[key] = Entry(ZERO if zero else None, default=True)
    for block in blocks:
        fix_rotation(table, block)
    check_edge_count(groups * len(exogenous) ** 2 // 2, None)
    for place, name in enumerate(names.exogenous):
        add_defaults(table, [Key(name, COVARIANCE, name)], None if settings.auto_var or settings.fixed_x else ZERO)
        if settings.auto_cov_x:
            add_defaults(table, (Key.of(name, COVARIANCE, other) for other in names.exogenous[place + 1 :]))
    if settings.meanstructure:
        shifted = later and "intercepts" in settings.group_equal and "means" not in settings.group_equal
        for name in names.observed + names.latent:
            free = settings.int_ov_free or (settings.fixed_x and name in exogenous)
            free = settings.int_lv_free or shifted if name in latent else free
            add_defaults(table, [Key(name, INTERCEPT, name)], None if free else ZERO)


def fix_rotation(table: Table, factors: list[str]) -> None:
    """Choose a rotation of a block: uncorrelated factors of variance 1, with a triangle of loadings."""
    for key in covariances(factors, 1):
        table.setdefault(key, Entry(default=True)).fix_by_default(ZERO)
    for place, factor in enumerate(factors):
        table[Key(factor, COVARIANCE, factor)].fix_by_default(ONE)
        for key in [key for key in table if key[:2] == (factor, LOADING)][:place]:
            table[key].fixed, table[key].default = ZERO, True


def _shared_as(key: Key, latent: set[str], exogenous: set[str]) -> str | None:
    """Return the word of `group.equal` that covers a parameter."""
    if key.operator not in (INTERCEPT, COVARIANCE):
        return {LOADING: "loadings", WEIGHT: "composite.loadings", REGRESSION: "regressions"}[key.operator]
    # lavaan puts the latent end of a covariance on the left, and goes by that side.
    hidden = key.left in latent or key.right in latent
    if key.left in exogenous:
        return None
    if key.operator == INTERCEPT:
        return "means" if hidden else "intercepts"
    if key.left == key.right:
        return "lv.variances" if hidden else "residuals"
    return "lv.covariances" if hidden else "residual.covariances"


def _spellings(key: Key) -> set[str]:
    """Return the names by which `equal()` and `group.partial` know a parameter."""
    if key.operator == COVARIANCE:
        return {"".join(key), "".join(reversed(key))}
    return {str(key).replace(" ", "")}


def _label(tables: Sequence[Table], names: Variables, settings: Settings, mentioned: str) -> dict[int, str]:
    """Give one label to the parameters that `equal()` or `group.equal` ties, and return each row's own, as `.p2.`."""
    rows = [(group, key, entry) for group, table in enumerate(tables) for key, entry in table.items()]
    references = {entry.label for _, _, entry in rows if entry.label and "~" in entry.label}
    if not (references or settings.group_equal or settings.effect_coding or ".p" in mentioned):
        return {}
    own = {id(entry): f".p{number}." for number, (_, _, entry) in enumerate(rows, 1)}
    latent, exogenous = set(names.latent), set(names.exogenous)
    partial = {"".join(name.split()) for name in settings.group_partial}
    renamed: dict[str, str] = {}
    for group, key, entry in rows if references else ():
        for spelling in _spellings(key):
            if (reference := spelling + f".g{group + 1}" * bool(group)) in references and not entry.label:
                renamed[reference] = own[id(entry)]
                entry.label = reference
    for key, first in tables[0].items() if len(tables) > 1 else ():
        if _shared_as(key, latent, exogenous) in settings.group_equal and not partial & _spellings(key):
            tied = [table[key] for table in tables if key in table and not table[key].label]
            label = first.label if first.label in renamed else own[id(first)]
            values = {entry.fixed for entry in tied}
            if (len(tied) > 1 or label in renamed) and (None in values or len(values) > 1):
                for entry in tied:
                    entry.label = label
    for _, _, entry in rows:
        entry.label = renamed.get(entry.label or "", entry.label)
        if not entry.label and own[id(entry)] in mentioned:
            entry.label = own[id(entry)]
    return own


def _effect_codes(table: Table, factor: str, settings: Settings, own: dict[int, str]) -> Iterable[Relation]:
    """Yield the equalities by which a factor's loadings average one, and its indicators' intercepts zero."""
    loadings = [key for key in table if key[:2] == (factor, LOADING)]
    intercepts = [Key(key.right, INTERCEPT, key.right) for key in loadings]
    for kind, keys, total in ("loadings", loadings, len(loadings)), ("intercepts", intercepts, 0):
        entries = [table[key] for key in keys if key in table]
        if kind in settings.effect_coding and entries and all(entry.fixed is None for entry in entries):
            for entry in entries:
                entry.label = entry.label or own[id(entry)]
            yield Relation(" + ".join(str(entry.label) for entry in entries), "==", str(total), None)
            if kind == "intercepts" and (mean := table[Key(factor, INTERCEPT, factor)]).default:
                mean.fixed = None


def _note_covariances(builder: Builder, table: Table, names: Variables) -> None:
    """Say which edges a path model has gained, since its diagram does not show where they came from."""
    for role, members in ("predictors", names.exogenous), ("outcomes", names.final):
        ordered = sorted(members, key=builder.node)
        added = [key for key in covariances(ordered, 1) if key in table and table[key].default]
        if len(added) > _LISTED_DEFAULTS:
            listed = f"every pair without a ~~ of its own among {', '.join(ordered)}"
        else:
            listed = ", ".join(" <-> ".join(sorted(key[::2], key=builder.node)) for key in added)
        if added:
            builder.note(f"lavaan's defaults add covariances between pure {role}: {listed}.")


def set_up(
    builder: Builder,
    tables: Sequence[Table],
    settings: Settings,
    relations: Sequence[Relation] = (),
    blocks: Sequence[list[str]] = (),
    copies: bool = True,
) -> Model:
    """Return the model of each group's formulas. `blocks` list the factors that are rotated together.

    `copies` says that one set of formulas serves all groups, which lavaan requires if it is to free their means.
    """
    if unknown := [kind for kind in settings.group_equal if kind not in GROUP_EQUAL]:
        raise InputError(f"group.equal has {excerpt(unknown[0])}, which is none of {', '.join(GROUP_EQUAL)}")
    means = settings.meanstructure if settings.meanstructure is not None else len(tables) > 1
    means |= bool({"intercepts", "means"} & set(settings.group_equal))
    means |= any(key.operator == INTERCEPT for table in tables for key in table)
    settings = settings._replace(meanstructure=means, groups=len(tables))
    names, *others = variables = [Variables(table) for table in tables]
    check_node_count(len(names.observed))
    for other in others:
        if odd := set(names.observed) ^ set(other.observed) | set(names.latent) ^ set(other.latent):
            raise InputError(f"{excerpt(min(odd))} is not in every group; the groups must have the same variables")
    for name in names.latent:
        builder.latent(name)
    for group, table in enumerate(tables):
        for key, entry in table.items():
            if ":" in key.right and set(key.right.split(":")) & set(names.latent):
                raise refusal(entry.line, f"{excerpt(key.right)} is a product with a latent variable, and not linear")
        _complete(table, variables[group], settings, copies and group > 0, blocks)
    own = _label(tables, names, settings, " ".join(map(str, relations)))
    for label in sorted(
        {each.label for table in tables for each in table.values() if each.label and "~" in each.label}
    ):
        builder.note(f"No parameter without a label is called {excerpt(label)}, so that was read as a new label.")
    if settings.effect_coding:
        codes = [_effect_codes(table, factor, settings, own) for table in tables for factor in names.latent]
        relations = [*relations, *(relation for code in codes for relation in code)]
    if not names.latent:
        _note_covariances(builder, tables[0], names)
    for table in tables:
        for name in names.latent:  # `f =~ 0` declares a factor without indicators.
            table.pop(Key(name, LOADING, name), None)
    return assemble(builder, tables, relations)


def extend_graph(model: Model, options: ReadOptions) -> Model:
    """Return a model from a format without defaults of its own, with the means and groups that the options ask for."""
    if model.groups > 1 or model.has_means or model.equalities or model.definitions:
        raise InputError("this input states its whole model; to change its groups or means, give it in lavaan's syntax")
    builder, names = Builder(), model.names
    builder.adopt(model, range(model.n))
    table = {Key(names[node], LOADING, names[node]): Entry() for node in sorted(model.latent)}
    for cell in model.cells:
        (a, b), (tail, head) = cell.nodes, (names[node] for node in cell.nodes)
        operator = COVARIANCE if cell.kind != "directed" else REGRESSION
        loads = operator == REGRESSION and (cell.loading or (a in model.latent and b not in model.latent))
        lone = not model.diagram.parents[a] | model.diagram.children[a] | model.diagram.siblings[a]
        if cell.kind != "variance" or lone or not cell.default or (a in model.latent and cell.fixed is None):
            key = Key(tail, LOADING, head) if loads else Key.of(head, operator, tail)
            table[key] = Entry(cell.fixed, cell.fixed is None, cell.label)
    settings = Settings(auto_fix_single=False, auto_cov_lv_x=False, auto_cov_y=False, auto_cov_x=False, std_lv=True)
    check_group_count(groups := options.groups or (2 if options.group_equal else 1))
    if groups > 1 and not options.groups:
        builder.note(GROUPS_ASSUMED)
    check_edge_count(groups * len(table), None)
    tables = [{key: replace(entry) for key, entry in table.items()} for _ in range(groups)]
    return set_up(builder, tables, settings.with_options(options))
