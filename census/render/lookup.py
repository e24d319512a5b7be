"""Turn a lookup into a document: the short report, the full one, or some keys alone."""

from collections.abc import Callable, Collection, Mapping
from itertools import chain
from typing import Any, NamedTuple

from census.formats.edges import edge_text
from census.model.table import Model
from census.render import (
    constraints,
    criteria,
    defaults,
    determinants,
    effects,
    equations,
    equivalents,
    extent,
    geometry,
    ideal,
    identification,
    latent_graph,
    likelihood,
    parameters,
    repairs,
    screen,
)
from census.render.data import json_text
from census.render.document import Block, Code, Either, Items, Paragraph, Styled, Text, Verbatim
from census.render.terminal import WIDTH
from census.report.entries import NO_FORMULA
from census.report.record import Lookup
from census.report.statements import counted, listed
from census.report.subject import NOT_QUICK, ON_WORK


class Topic(NamedTuple):
    """A topic puts its `keys` into words, by `describe(result, full)`. `--only` may leave it just one of them.

    The short report has the topics that are `short`, and so it does not wait for the others.
    """

    name: str
    describe: Callable[[Lookup, bool], list[Block]]
    keys: tuple[str, ...] = ()
    short: bool = False


TOPICS = (
    Topic("figures", identification.describe),
    Topic("effects", effects.describe, ("effects",), short=True),
    Topic("defined", parameters.describe_defined, ("defined",), short=True),
    Topic("parameters", parameters.describe, ("parameters",), short=True),
    Topic("reasons", repairs.describe_reasons, ("reasons",), short=True),
    Topic("repairs", repairs.describe, ("repairs",), short=True),
    Topic("equations", equations.describe, ("equations",), short=True),
    Topic("constraints", constraints.describe, ("constraints",), short=True),
    Topic("inequality", extent.describe, ("inequality",), short=True),
    Topic("equivalents", equivalents.describe, ("equivalents",), short=True),
    Topic("defaults", defaults.describe, ("defaults",), short=True),
    Topic("census", latent_graph.describe, ("latent_graph",), short=True),
    Topic("criteria", criteria.describe, ("criteria", "obstruction", "lf_htc")),
    Topic("determinants", determinants.describe, ("determinants",)),
    Topic("ideal", ideal.describe, ("ideal",)),
    Topic("likelihood", likelihood.describe),
    Topic("singularities", geometry.describe, ("singularities",)),
)
_ALGEBRA = ("determinants", "ideal", "likelihood", "singularities")
_VERDICT_KEYS = ("globally_identifiable", "finite_to_one", "degree", "degree_up_to_sign", "degrees_of_freedom")
_TOPIC_KEYS = tuple(key for topic in TOPICS if topic.short for key in topic.keys)
SHORT_KEYS = ("notes", *_VERDICT_KEYS, "generically_identifiable", "free_parameters", *_TOPIC_KEYS)

_ADVICE: dict[str, Text] = {
    "time limit": ("; a longer ", Code("--timeout"), " tries harder"),
    ON_WORK: ("; a longer ", Code("--timeout"), " tries harder"),
    NOT_QUICK: ("; ", Code("--full"), " and ", Code("--only"), " try it"),
}


def undecided(limits: Mapping[str, str]) -> list[Block]:
    """Name the keys that each limit stopped."""
    lines: list[Text] = []
    for limit in dict.fromkeys(limits.values()):
        keys = ", ".join(key for key in limits if limits[key] == limit)
        advice = next((advice for words, advice in _ADVICE.items() if words in limit), "")
        lines.append((f"Undecided: {keys} ({limit}", Either(advice, ""), ")."))
    return [Items(lines)] if lines else []


def _opening(model: Model, result: Lookup, full: bool) -> "list[Text | Block]":
    """Say how the model was read. The short report lists a graph's edges only if they fit on two lines."""
    edges, free = f"Graph: {edge_text(model)}", counted(result["free_parameters"], "free parameter")
    if model.mixed and (full or len(edges) <= 2 * WIDTH - 20):
        return [Verbatim([edges]) if full else edges]
    latent = [model.names[node] for node in sorted(model.latent)]
    facts = [counted(len(model.observed), "observed variable")]
    facts += [f"{len(latent):,} latent" + f" ({listed(latent)})" * (len(latent) <= 6)] * bool(latent)
    facts += [f"{model.groups} groups"] * (model.groups > 1) + ["means"] * model.has_means
    return [f"Model: {', '.join(facts)}, {free}", *[Verbatim([edges])] * full]


def _only_hidden_causes_fail(model: Model, result: Lookup) -> bool:
    """Say whether the latent variables are no factors, and the effects among the observed ones are identified."""
    if not model.latent or result["degree_up_to_sign"] == 1 or any(cell.loading for cell in model.cells):
        return False
    latent = set(result["graph"]["latent"])
    entries = [each for each in result["parameters"] or () if each["kind"] == "directed"]
    return {each["degree"] for each in entries if latent.isdisjoint(each["nodes"])} == {1}


def _head(model: Model, result: Lookup, full: bool) -> list[Block]:
    lines = [*_opening(model, result, full), identification.verdict(result)]
    asked = {effect["degree_up_to_sign"] for effect in result["effects"] or ()}
    if _only_hidden_causes_fail(model, result):
        lines.append(Styled("Even so, all effects among the observed variables are identified.", "good"))
    elif asked == {1} and result["degree_up_to_sign"] != 1:
        lines.append(Styled("Even so, what you asked about is identified.", "good"))
    return [Items([*lines, *(f"Note: {note}" for note in model.notes)])]


def _topics(model: Model, full: bool) -> list[Topic]:
    """Return the topics to show. A mixed graph's notes list its defaults, and only mixed graphs get the algebra."""
    left_out = ("defaults",) if model.mixed else () if model.without_free_means.mixed else _ALGEBRA
    return [topic for topic in TOPICS if (full or topic.short) and topic.name not in left_out]


def _short_report(model: Model, result: Lookup) -> list[Block]:
    topics = _topics(model, False)
    if _only_hidden_causes_fail(model, result):
        topics = [topic for topic in topics if topic.name not in ("parameters", "reasons", "repairs")]
    # No limit on formulas or on slow extras bears on what is shown here.
    shown = (*_VERDICT_KEYS, *(key for topic in topics for key in topic.keys))
    limits = result.get("limits", {}).items()
    ending = undecided({key: limit for key, limit in limits if key in shown and limit not in (NO_FORMULA, NOT_QUICK)})
    head, parts = _head(model, result, False), {topic.name: topic.describe(result, False) for topic in topics}
    left_out: list[str] = []

    def whole() -> list[Block]:
        pointer = Paragraph((Code("--full"), f" also lists {' and '.join(left_out)}."))
        return [*head, *chain(*parts.values()), *[pointer] * bool(left_out), *ending]

    for name, words in ("equivalents", "equivalent models"), ("defaults", "what the defaults added"):
        if screen.height(whole()) > screen.LINES and parts.pop(name, []):
            left_out.append(words)
    return screen.fitted(whole(), ("repairs", "equations", "constraints"))


def report(model: Model, result: Lookup, full: bool = False) -> list[Block]:
    """Return the model as it was read and the verdict, then the topics. The short report needs only `SHORT_KEYS`."""
    if not full:
        return _short_report(model, result)
    blocks = [block for topic in _topics(model, True) for block in topic.describe(result, True)]
    return [*_head(model, result, True), *blocks, *undecided(result.get("limits", {}))]


def some_keys(model: Model, result: Lookup, keys: Collection[str]) -> list[Block]:
    """Return a line `key: value` for each single value, and the full report's words for each list."""
    values: Mapping[str, Any] = result
    lists = [key for key in values if isinstance(values[key], list | dict) and values[key]]
    topics = [topic for topic in TOPICS if set(topic.keys).intersection(lists)]
    worded = {"graph", "notes", *(key for topic in topics for key in topic.keys)}.intersection(lists)
    lines = [f"{key}: {json_text(values[key])}" for key in keys if key not in worded]
    blocks: list[Block] = [Verbatim([f"Graph: {edge_text(model)}", *lines])]
    blocks += [Paragraph(f"Note: {note}") for note in result.get("notes", ())]
    blocks += [block for topic in topics for block in topic.describe(result, True)]
    return blocks + undecided(result.get("limits", {}))
