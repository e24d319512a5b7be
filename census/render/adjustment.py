"""Put the adjustment sets and instruments of a total effect into words."""

from typing import Any

from census.formats.edges import name_text
from census.render.document import Styled, Text, cut, joined, rest_option
from census.report.adjustment import AdjustmentSets, InstrumentEntry, Proposal
from census.report.statements import braced, listed

_SHOWN = {False: 4, True: 50}


def _proposal(proposal: Proposal, valid: bool, ends: list[str]) -> Text:
    opening = f"Your set {braced(proposal['given'])}" if proposal["given"] else "Adjusting for nothing"
    if valid:
        return f"{opening} is ", Styled("valid", "good"), "."
    faults = {
        "cannot adjust for the unobserved {}": proposal["hidden"],
        "must leave out the cause and the outcome": [name for name in proposal["forbidden"] if name in ends],
        "must leave out {} (on or downstream of a causal path)": [
            name for name in proposal["forbidden"] if name not in ends
        ],
    }
    reasons = [fault.format(listed(names)) for fault, names in faults.items() if names]
    reasons += [f"leaves the path {proposal['open_path']} open"] * bool(proposal["open_path"])
    can_be_fitted = not proposal["hidden"] and set(ends).isdisjoint(proposal["given"])
    biases = ", and biases the estimate" * can_be_fitted
    return f"{opening} is ", Styled("not valid", "bad"), f"{biases}: it {'; it '.join(reasons)}."


def _sets(found: AdjustmentSets, full: bool) -> Text:
    sets, efficient = found["adjustment_sets"], found["efficient_set"]
    if efficient is None:
        return f"No adjustment set exists: with every allowed covariate, {found['unblocked_path']} stays open."
    extra = found["precision_covariates"]
    if len(sets) == 1 and found["adjustment_sets_complete"]:
        text = f"Adjust for {braced(efficient)}, the only minimal set." if efficient else "No adjustment is needed."
        return text + f" Adding {listed(extra)} improves precision." * bool(extra)
    shown = sets[: _SHOWN[full]]
    if efficient not in shown:
        shown = [*shown[:-1], efficient] if len(shown) == _SHOWN[full] else [*shown, efficient]
    items = [braced(each) + " (most efficient)" * (each == efficient) for each in shown]
    return (
        "Adjust for one of these minimal sets: ",
        joined(cut(items, len(items), len(sets) + (efficient not in sets), rest_option(full))),
        "." if found["adjustment_sets_complete"] else ". The search was cut there, so more may exist.",
        f" Adding {listed(extra)} to the most efficient set improves precision." * bool(extra),
    )


def _adjustment(found: AdjustmentSets, ends: list[str], full: bool) -> list[Text]:
    proposal = found["proposed_set"]
    return [_sets(found, full), *([_proposal(proposal, bool(found["adjustment_valid"]), ends)] if proposal else ())]


def _instrument(entry: InstrumentEntry) -> str:
    return name_text(entry["instrument"]) + f" (adjusting for {listed(entry['given'])})" * bool(entry["given"])


def lines(entry: Any, full: bool) -> list[Text]:
    """Return what to say under an entry of `effects`, which has the keys of `AdjustmentKeys`."""
    if entry["latent_ends"]:
        unobserved = f"No regression gives this effect, as the data lack {listed(entry['latent_ends'])}: fit the model."
        return [unobserved, *_adjustment(entry, entry["nodes"], full)[1:]]
    found = _adjustment(entry, entry["nodes"], full)
    if instruments := [*map(_instrument, entry["valid_instruments"])]:
        shown = _SHOWN[full]
        if not full and entry["adjustment_sets"]:
            shown = min(shown, max(sum(not each["given"] for each in entry["valid_instruments"]), 1))
        more = "." if entry["valid_instruments_complete"] else ". More may exist."
        found.append(("Instruments: ", joined(cut(instruments, shown, where=rest_option(full))), more))
    if (joint := entry["joint"]) and joint["exposures"][-1] == entry["nodes"][0]:
        sentences = _adjustment(joint, joint["exposures"] + entry["nodes"], full)
        found.append((f"Joint effect of setting {listed(joint['exposures'])} at once. ", joined(sentences, " ")))
    return found
