"""A batch: one graph a line, as edge text or an id."""

from census.errors import InputError
from census.formats.read import read_text
from census.graph.mixed import NamedGraph

MAX_BATCH_CHARACTERS = 128 << 20


def read_graph_lines(argument: str) -> list[NamedGraph]:
    """The graphs in a file, or in standard input for `-`. Blank lines and comments are skipped."""
    source = "standard input" if argument == "-" else argument
    try:
        with open(0 if argument == "-" else argument, encoding="utf-8-sig") as file:  # noqa: PTH123 (a descriptor)
            text = file.read(MAX_BATCH_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{source} is not UTF-8 text; save it with the encoding UTF-8") from error
    if len(text) > MAX_BATCH_CHARACTERS:
        raise InputError(f"{source} is over the limit of {MAX_BATCH_CHARACTERS >> 20} MB; split it")
    graphs = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip(" \t,;") and not line.lstrip().startswith("#"):
            try:
                graphs.append(read_text(line))
            except InputError as error:
                raise InputError(f"{source}, line {number}: {str(error).removeprefix('line 1: ')}") from error
    if not graphs:
        raise InputError(f"{source} holds no graph")
    return graphs
