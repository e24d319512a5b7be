"""Split an Mplus input into commands, and read what those other than MODEL say about variables, groups and means."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from census.errors import InputError, excerpt
from census.formats.builder import check_node_count, refusal
from census.formats.limits import MAX_NAMES

_HEADING = re.compile(
    r"(?im)(?:^|(?<=;))[ \t]*+(titl|data|vari|defi|anal|mode|outp|save|plot|mont)[a-z]*+(?:[ \t]++([\w-]++))?[ \t]*+:"
)
_OPTION = re.compile(r"(?is)([a-z]\w*+)\s*+(?:=|\b(?:is|are)\b)?(.*)")
# Mplus takes the first four letters of an option for the whole.
_FOREIGN_OPTIONS = {
    "cate": "makes variables ordinal",
    **dict.fromkeys(["nomi", "coun", "cens", "surv", "dsur"], "makes variables other than continuous"),
    **dict.fromkeys(["with", "betw", "lagg"], "belongs to a model with levels"),
    **dict.fromkeys(["clas", "know"], "belongs to a mixture of classes"),
    **dict.fromkeys(["cons", "tsco"], "lets parameters differ between observations"),
}
_FOREIGN_TYPES = {
    **dict.fromkeys(["twol", "thre", "cros"], "is a model with levels"),
    "mixt": "is a mixture of classes",
    "efa": "is a series of models; write one as `f1-f2 BY y1-y6 (*1)`",
}
_SPECIAL_VARIABLES = ("grou", "idva", "weig", "freq", "clus", "stra", "auxi", "repw", "patt")


class Statement(NamedTuple):
    line: int
    text: str


class Command(NamedTuple):
    """`name` has four letters, and `qualifier` is what follows it, such as the group of `MODEL female:`."""

    name: str
    qualifier: str
    statements: list[Statement]


def _statements(text: str, line: int) -> Iterator[Statement]:
    for part in text.split(";"):
        if part.strip():
            yield Statement(line + part.count("\n", 0, len(part) - len(part.lstrip())), part.strip())
        line += part.count("\n")


def commands(text: str) -> Iterator[Command]:
    """Yield the commands. Text without a heading is the MODEL command."""
    code = re.sub(r"!\*(?s:.*?)(?:\*!|\Z)" if "*!" in text else "$^", lambda found: "\n" * found[0].count("\n"), text)
    code = re.sub("!.*", "", code)
    headings = list(_HEADING.finditer(code))
    before = code[: headings[0].start()] if headings else code
    if not headings or ";" in before:
        yield Command("mode", "", list(_statements(before, 1)))
    line, counted = 1, 0
    for heading, stop in zip(headings, [*(each.start() for each in headings[1:]), len(code)], strict=False):
        line, counted = line + code.count("\n", counted, heading.end()), heading.end()
        yield Command(heading[1].lower(), (heading[2] or "").lower(), list(_statements(code[counted:stop], line)))


def sequence(first: str, last: str) -> list[str]:
    """Return the names from `y1` to `y4`, or from `y1a` to `y1c`."""
    if first.lower() == last.lower():
        return [first]
    start, stop = (re.fullmatch(r"(.*?)(\d{1,9}|[^\W\d])", name) for name in (first, last))
    if start and stop and start[1].lower() == stop[1].lower() and start[2].isdigit() == stop[2].isdigit():
        if start[2].isdigit() and 0 < int(stop[2]) - int(start[2]) < MAX_NAMES:
            return [f"{start[1]}{number:0{len(start[2])}}" for number in range(int(start[2]), int(stop[2]) + 1)]
        if start[2].isalpha() and 0 < ord(stop[2]) - ord(start[2]) < 26:
            return [start[1] + chr(code) for code in range(ord(start[2]), ord(stop[2]) + 1)]
    raise InputError(
        f"{excerpt(f'{first}-{last}')} is not a range of names that have been listed, nor of numbered ones"
    )


@lru_cache(maxsize=4)
def _folded(order: tuple[str, ...]) -> dict[str, int]:
    return {name.lower(): place for place, name in enumerate(order)}


def names(text: str, *orders: Sequence[str]) -> list[str]:
    """Return the names in a list. A range runs through the first of `orders` that has both ends."""
    found: list[str] = []
    for item in re.sub(r"\s*+-\s*+", "-", " ".join(text.replace(",", " ").split())).split():
        if not re.fullmatch(r"[\w.]++(?:-[\w.]++)?", item):
            raise InputError(f"unexpected {excerpt(item)} in {excerpt(text)}, read as Mplus")
        first, _, last = item.partition("-")
        for order in orders if last else ():
            folded = _folded(tuple(order))
            if first.lower() in folded and last.lower() in folded:
                if (start := folded[first.lower()]) > (stop := folded[last.lower()]):
                    raise InputError(f"the range {excerpt(item)} runs backwards")
                found += order[start : stop + 1]
                break
        else:
            found += sequence(first, last or first)
        if len(found) > MAX_NAMES:
            check_node_count(len(found))
    return found


class Setting(NamedTuple):
    """`observed` is None if no variable is declared. `model` has the first four letters of ANALYSIS's MODEL words."""

    observed: list[str] | None
    groups: list[str]
    means: bool
    model: set[str]


def setting(found: Sequence[Command]) -> Setting:
    """Return what the commands DATA, VARIABLE and ANALYSIS say, or refuse what is outside the model."""
    options: dict[tuple[str, str], str] = {}
    for command in found:
        if command.name == "mont":
            raise InputError("MONTECARLO describes a simulation; give the MODEL command with its VARIABLE")
        for line, text in command.statements if command.name in ("data", "vari", "anal") else ():
            if not (option := _OPTION.fullmatch(text)):
                raise refusal(line, f"{excerpt(text)} is not an option such as `NAMES = y1 y2`, read as Mplus")
            name, value = option[1].lower()[:4], option[2].strip()
            reasons = [_FOREIGN_OPTIONS.get(name)] if command.name == "vari" else []
            if (command.name, name) == ("anal", "type"):
                reasons = [_FOREIGN_TYPES.get(word[:4]) for word in value.lower().split()]
            if reason := next(filter(None, reasons), None):
                raise refusal(line, f"{excerpt(text)} {reason}" + ", which is outside the model" * (";" not in reason))
            if not command.qualifier:
                options[command.name, name] = value
    declared = names(options.get(("vari", "name"), ""))
    used = names(options.get(("vari", "usev"), "all"), declared)
    used = [name for word in used for name in (declared if word.lower() == "all" else [word])]
    special = " ".join(re.sub(r"\([^()]*+\)", " ", options.get(("vari", name), "")) for name in _SPECIAL_VARIABLES)
    unused = {name.lower() for name in names(special, declared)}
    observed = list({name.lower(): name for name in used if name.lower() not in unused}.values())
    grouping = options.get(("vari", "grou"), "")
    groups = re.findall(r"=\s*+([\w.-]++)", grouping.lower())
    count = re.search(r"\(\s*+(\d{1,3})\s*+\)", grouping) or re.match(r"(\d{1,3})", options.get(("data", "ngro"), ""))
    if not groups and (count or grouping):
        values = re.findall(r"[\d.]++", grouping.partition("(")[2])
        groups = [f"g{number + 1}" for number in range(int(count[1]) if count else len(values))]
    data, model = (
        {word[:4] for word in options.get(key, "").lower().split()} for key in (("data", "type"), ("anal", "mode"))
    )
    summary = data & {"cova", "corr", "full"} and "mean" not in data
    return Setting(observed or None, groups, not summary and "nome" not in model, model)
