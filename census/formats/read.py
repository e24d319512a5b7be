"""Read a model from an argument, a file, text or a networkx graph, in whichever format it is."""

import importlib
import os
import re
import sys
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from census.errors import InputError, excerpt
from census.formats.builder import replace_latents
from census.formats.detect import detect_format, is_r_script
from census.formats.edges import beyond_diagram
from census.formats.limits import MAX_BYTES
from census.formats.options import DEFAULTS, ReadOptions
from census.graph.canonical import graph_of_id
from census.graph.mixed import NamedGraph
from census.model.table import Model

# Each format has a module of this package and a function in it. The module is imported when it is first needed.
_GRAPH_READERS = {
    "edges": "edges.read",
    "dagitty": "dagitty.read",
    "dagitty2": "dagitty_legacy.read",
    "dot": "dot.read",
    "tetrad": "tetrad.read",
    "macaulay2": "macaulay2.read",
    "csv": "tables.read",
    "pcalg": "tables.read_pcalg",
    "gml": "networks.read_gml",
    "graphml": "networks.read_graphml",
    "sem": "ram.read",
} | dict.fromkeys(["json", "semid", "networkx"], "documents.read")
# These formats have defaults of their own, so their readers take the options too.
_SYNTAX_READERS = {"lavaan": "lavaan.read", "r": "scripts.read", "mplus": "mplus.read"}
FORMATS = (*_GRAPH_READERS, *_SYNTAX_READERS)
_SYNONYMS = {"text": "edges", "m2": "macaulay2", "graphviz": "dot"}
_SUFFIXES = {f".{name}": name for name in ("dagitty", "dot", "csv", "json", "gml", "graphml")} | {
    ".lav": "lavaan",
    ".inp": "mplus",
    ".gv": "dot",
    ".m2": "macaulay2",
    ".tsv": "csv",
}
# A file with the extension of the first format may hold the second.
_DIALECTS = {("lavaan", "r"), ("dagitty", "r"), ("dagitty", "dagitty2"), ("dot", "dagitty")}
_TOO_LARGE = f"the input is over the limit of {MAX_BYTES >> 20} MB"

_ID = re.compile(r"\s*[0-9]+\s*")
_FILE_NAME = r'~?[^\n~{"→←↔<>,;]*(?:[/\\][^\n~{"→←↔<>]*|\.[A-Za-z][A-Za-z0-9]{0,7})'
_FENCE = re.compile(r"(?m)^[ \t]*+```[^`\n]*+$")


def format_name(written: str) -> str:
    return _SYNONYMS.get(written.lower(), written.lower())


def function_of(path: str) -> Any:
    """Return the reader or writer with a path such as "dot.read"."""
    module, _, function = path.partition(".")
    return getattr(importlib.import_module(f"{__package__}.{module}"), function)


def _with_options(model: Model, options: ReadOptions) -> Model:
    if model.latent and not options.keep_latents and not beyond_diagram(model):
        model = replace_latents(model)
    if options.growth or options.meanstructure or options.group_equal or options.groups not in (None, model.groups):
        return function_of("lavaan_defaults.extend_graph")(model, options)
    return model


class Source(NamedTuple):
    """This holds a model's text, which can be read under several options. `path` is its file, if it has one."""

    text: str
    path: str | None = None

    def model(self, options: ReadOptions = DEFAULTS) -> Model:
        try:
            return self._model(options)
        except InputError as error:
            if self.path is None:
                raise
            raise InputError(f"{self.path}: {error}") from error

    def _model(self, options: ReadOptions) -> Model:
        if len(self.text) > MAX_BYTES:
            raise InputError(_TOO_LARGE)
        text = self.text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
        text = _FENCE.sub("", text)  # A model that is copied from Markdown often brings its fences along.
        if not text or text.isspace():
            raise InputError("the input is empty; write edges such as `a -> b, b <-> c`")
        format = options.format or (_SUFFIXES.get(Path(self.path).suffix.lower()) if self.path else None)
        if format is None and _ID.fullmatch(text):
            if len(text.strip()) > 20:
                raise InputError(f"{excerpt(text)} is not a census id: no graph has that number")
            return _with_options(Model.from_graph(NamedGraph.numbered(graph_of_id(int(text)))), options)
        if options.format or not format:
            format = format_name(format) if format else detect_format(text)
            format = "r" if (format, "r") in _DIALECTS and is_r_script(text) else format
        elif (format, detected := detect_format(text)) in _DIALECTS:
            format = detected
        if format in _SYNTAX_READERS:
            return function_of(_SYNTAX_READERS[format])(text, options)
        if format not in _GRAPH_READERS:
            raise InputError(f"unknown format {excerpt(format)}; the formats are {', '.join(FORMATS)}")
        return _with_options(function_of(_GRAPH_READERS[format])(text), options)


def _stream_source(stream: BinaryIO, path: str | None = None) -> Source:
    content, place = stream.read(MAX_BYTES + 1), f"{path}: " if path else ""
    if len(content) > MAX_BYTES:
        raise InputError(place + _TOO_LARGE)
    try:
        return Source(content.decode("utf-8"), path)
    except UnicodeDecodeError as error:
        raise InputError(f"{place}the input is not UTF-8 text; save it with the encoding UTF-8") from error


def file_source(path: str | os.PathLike[str]) -> Source:
    try:
        with Path(path).open("rb") as stream:
            return _stream_source(stream, str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_source(argument: str) -> Source:
    """Return the text of a command's argument: a census id, `-` for standard input, a file, or the text itself."""
    if argument == "-":
        return _stream_source(sys.stdin.buffer)
    if not _ID.fullmatch(argument):
        if os.path.exists(argument):  # noqa: PTH110 - Path.exists raises on text too long for a file name
            return file_source(argument)
        if len(argument) < 1000 and re.fullmatch(_FILE_NAME, argument):
            raise InputError(f"{argument}: no such file (a lone node of that name needs double quotes)")
        if re.fullmatch(r"[\w.]+-", argument):  # This is what a shell leaves of a->b.
            raise InputError(f"{excerpt(argument)} is cut short; put the graph in quotes, or the shell acts on its `>`")
    return Source(argument)


def read_model(argument: str, options: ReadOptions = DEFAULTS) -> Model:
    """Return the model of a command's argument."""
    return read_source(argument).model(options)


def model_from_text(text: str, options: ReadOptions = DEFAULTS) -> Model:
    """Return the model of a census id, or of text in one of `FORMATS`. No file is opened."""
    return Source(text).model(options)


def model_from_file(path: str | os.PathLike[str], options: ReadOptions = DEFAULTS) -> Model:
    """Return the model in a file, whose extension, or else its content, selects the reader."""
    return file_source(path).model(options)


def model_from_networkx(graph: Any, options: ReadOptions = DEFAULTS) -> Model:
    """Return the model of a DiGraph or MultiDiGraph."""
    return _with_options(function_of("networks.read_graph")(graph), options)


def require_mixed(model: Model, purpose: str) -> NamedGraph:
    """Return the mixed graph that is this model, or refuse in the name of `purpose`, such as "`census fibre`"."""
    if (named := model.without_free_means.mixed) is not None:
        return named
    hidden = model.latent and f"the latent variable {excerpt(model.names[min(model.latent)])}"
    reason = hidden or beyond_diagram(model)
    raise InputError(f"{purpose} needs a mixed graph, with a free parameter for each edge; this model has {reason}")
