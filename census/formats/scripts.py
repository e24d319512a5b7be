"""Read the model's string and the arguments of the call that fits it from an R script. Nothing is executed."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from census.errors import InputError, excerpt
from census.formats.builder import check_token_count, refusal
from census.formats.expressions import NAME, NUMBER, STRING, split
from census.formats.lavaan import read_syntax
from census.formats.lavaan_defaults import GROWTH, Settings
from census.formats.limits import MAX_BYTES, MAX_CALLS, MAX_NESTING
from census.formats.options import ReadOptions
from census.formats.read import model_from_text
from census.model.table import Model

_TOKEN = re.compile(rf"(?s)({STRING})|#[^\n]*+")
_STEP = re.compile(
    rf"(?s){STRING}|(?<![\w.$])(?:(?P<function>sem|cfa|growth|lavaan|dagitty|dagify|specifyModel)\s*+\("
    rf"|(?P<name>{NAME})\s*+(?:<<?-|=(?!=))\s*+)|(?P<bracket>[][()])"
)
_CHANGES = re.compile(r"(?<![\w.])(?:update|setVariableStatus|measEq\.syntax)\s*+\(|\bordered\s*+[(),]")
_STATUS = re.compile(r"\b(latent|exposure|outcome|adjusted)(?:s|Nodes)\s*+\(\s*+[\w.]++\s*+\)\s*+(?:<-|=(?!=))\s*+")
_LITERALS = {"TRUE": True, "T": True, "FALSE": False, "F": False, "NULL": None}
_AUTOMATIC = ["int_ov_free", "auto_fix_first", "auto_fix_single", "auto_var", "auto_cov_lv_x", "auto_cov_y"]
_MANUAL: dict[str, Any] = dict.fromkeys(_AUTOMATIC, False)
_START = {
    "sem": Settings(),
    "cfa": Settings(),
    "growth": Settings(**GROWTH),
    "lavaan": Settings(**_MANUAL),
}
_SWITCHES = {*_AUTOMATIC, "int_lv_free", "meanstructure", "fixed_x", "std_lv", "orthogonal"}
_SWITCHES |= {"orthogonal_x", "orthogonal_y"}
# These arguments name the data, or say what is printed or computed besides.
_IDLE = re.compile(
    r"data|sample\.(cov|nobs)|group(\.label)?|verbose|warn|debug|do\.fit|start|control|(optim|em|check|store|zero)\..*"
    r"|ceq\.simple|representation|parameterization|auto\.(th|delta|efa)|h1|baseline|implied|loglik|parallel|ncpus|cl"
    r"|iseed|rotation.*|ov\.order|model\.type|sample\.mean"
)
_ESTIMATION = re.compile(
    r"estimator(\.args)?|se|test|missing|mimic|likelihood|bootstrap|(\w+\.)*information.*|cluster|sampling\.weights.*"
    r"|std\.ov|sample\.cov\.rescale|ridge.*|bounds|WLS\.V|NACOV"
)
_OFF_ONLY = {"ordered": "makes variables ordinal, which is outside the model"} | dict.fromkeys(
    ["conditional.x", "correlation", "group.w.free"], "changes the model in a way that is not read"
)


class _Unknown(str):
    """This stands for R code whose value only R could compute."""


class _Text(str):
    """This is the content of an R string, which starts in `line` of the script."""

    line = 1


def _code(text: str) -> str:
    """Return the script without its comments and the console's prompts, on the same lines."""
    if re.match(r"\s*> ", text):
        text = re.sub(r"(?m)^[ \t]*+[>+] ?", "", text)
    return _TOKEN.sub(lambda found: found[1] or "", text.translate(str.maketrans("‘’“”", "''\"\"")))


def _extent(code: str, start: int, closers: str) -> str:
    """Return the code from `start` to the first of the `closers` outside quotes and brackets."""
    depth = 0
    for found in re.compile(rf"(?s){STRING}|[][(){{}};\n'\"]").finditer(code, start):
        if found[0] in ("'", '"'):
            raise refusal(code.count("\n", 0, found.start()) + 1, "a quote is never closed, read as R code")
        if depth == 0 and found[0] in closers:
            return code[start : found.start()]
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if depth > MAX_NESTING:
            raise InputError(f"the R code is nested past the limit of {MAX_NESTING} levels")
    return code[start:]


def _arguments(code: str) -> tuple[list[str], dict[str, str]]:
    parts = [(re.match(rf"({NAME})\s*+=(?![=~])\s*+", part), part) for part in split(code, ",") if part]
    return [part for name, part in parts if not name], {name[1]: part[name.end() :] for name, part in parts if name}


class _Script:
    def __init__(self, code: str, options: ReadOptions) -> None:
        self.code, self.options = code, options
        self.variables: dict[str, Any] = dict(_LITERALS)
        self.line, self.size = 1, 0

    def count(self, characters: int) -> None:
        self.size += characters
        if self.size > MAX_BYTES:
            raise InputError(f"the script's values are over the limit of {MAX_BYTES >> 20} MB")

    def value(self, code: str) -> Any:
        """Return the value of a literal, a known variable, or `c()`, `list()` or `paste()` of those."""
        if re.fullmatch(f"(?s){STRING}", code):
            text = _Text(re.sub(r"(?s)\\(.)", lambda found: {"n": "\n", "t": " "}.get(found[1], found[1]), code[1:-1]))
            text.line = self.line
            return text
        call = re.fullmatch(r"(?s)(c|list|paste0?)\s*+\((.*)\)", code)
        if not call or _extent(call[2], 0, ")") != call[2]:
            return code if re.fullmatch(f"{NUMBER}L?", code) else self.variables.get(code, _Unknown(code))
        unnamed, named = _arguments(call[2])
        values = [self.value(part) for part in unnamed + ([*named.values()] if "paste" not in call[1] else [])]
        self.count(sum(len(each) for each in values if isinstance(each, str | list)))
        if call[1] == "list":
            return values
        if any(isinstance(each, _Unknown) for each in values):
            return _Unknown(code)
        if call[1] == "c":
            return [part for each in values for part in (each if isinstance(each, list) else [each])]
        separator = self.value(named.get("sep", "' '" if call[1] == "paste" else "''"))
        texts = all(isinstance(each, str) and not isinstance(each, _Unknown) for each in [*values, separator])
        return separator.join(values) if texts else _Unknown(code)

    def words(self, name: str, code: str) -> tuple[str, ...]:
        value = self.value(code)
        values = [] if value is None else value if isinstance(value, list) else [value]
        if any(not isinstance(each, str) or isinstance(each, _Unknown) for each in values):
            raise InputError(f"`{name}` is {excerpt(code)}, which only R could compute; write its text out")
        return tuple(filter(None, values))

    def syntax(self, code: str) -> str:
        """Return a model's text, after as many line breaks as keep its lines those of the script."""
        parts = self.words("model", code)
        return "\n" * (getattr(parts[0], "line", 1) - 1 if parts else 0) + "\n".join(parts)

    def settings(self, function: str, named: dict[str, str]) -> Settings:
        given: dict[str, Any] = {}
        for name, code in named.items():
            field, value = name.replace(".", "_"), self.value(code)
            if field in _SWITCHES and (isinstance(value, bool) or value == "default"):
                given |= {} if value == "default" else {field: value}
            elif name in ("group.equal", "group.partial"):
                given[field] = tuple(word for word in self.words(name, code) if word != "none")
            elif name == "effect.coding":
                both = ("loadings", "intercepts")
                given[field] = both * value if isinstance(value, bool) else self.words(name, code)
                if set(given[field]) - set(both):
                    raise InputError(
                        f"`effect.coding` is read for loadings and intercepts only, not as {excerpt(code)}"
                    )
            elif name in _OFF_ONLY and value:
                raise InputError(f"the argument `{name}` {_OFF_ONLY[name]}")
            elif not (name in _OFF_ONLY or _IDLE.fullmatch(name) or _ESTIMATION.fullmatch(name)):
                raise InputError(
                    f"the argument {excerpt(f'{name} = {code}')} may change the model, and is not understood"
                )
            elif name in ("sample.cov", "sample.nobs", "group.label") and isinstance(value, list):
                given["groups"] = len(value)
        said = {name: str(self.value(code)).lower() for name, code in named.items() if self.value(code) is not None}
        if said.get("model.type", "sem") not in ("sem", "cfa", function):
            raise InputError("the argument `model.type` may change the model, and is not understood")
        mplus = said.get("mimic") == "mplus"
        full = re.fullmatch(r"(fi)?ml(\.x)?|direct(\.x)?|(robust\.)?two\.stage", said.get("missing", ""))
        if function == "growth" or {"sample.mean", "cluster"} & said.keys() or full:
            given["meanstructure"] = True
        elif mplus or ("group" not in said and given.get("groups", 1) > 1):
            given.setdefault("meanstructure", mplus)
        if mplus and "group" in said and "group.equal" not in named:
            given["group_equal"] = ("loadings", "intercepts") if given["meanstructure"] else ("loadings",)
        return _START[function]._replace(**given)

    def lavaan(self, function: str, unnamed: list[str], named: dict[str, str]) -> Model:
        if "model" not in named and not unnamed:
            raise InputError(f"`{function}()` is given no model")
        text = self.syntax(named.pop("model") if "model" in named else unnamed.pop(0))
        if len(unnamed) > ("data" not in named):
            raise InputError(f"the argument {excerpt(unnamed[-1])} of `{function}()` needs its name")
        text = "\n".join([text, *self.words("constraints", named.pop("constraints", "NULL"))])
        settings = self.settings(function, named)
        grouped = self.value(named.get("group", "NULL")) is not None
        if not grouped and not settings.groups and not self.options.groups:
            settings = settings._replace(group_equal=())
        model = read_syntax(text, settings.with_options(self.options), grouped)
        # In lavaan 0.6-14, these functions overrule some of their arguments, which later versions obey.
        forced = {field: getattr(_START[function], field) for field in [*_AUTOMATIC, "int_lv_free"]}
        disputed = [field for field in forced if getattr(settings, field) != forced[field] and function != "lavaan"]
        if disputed and read_syntax(text, settings._replace(**forced).with_options(self.options), grouped) != model:
            name = disputed[0].replace("_", ".")
            raise InputError(f"only some versions of lavaan obey `{name}` in `{function}()`; call `lavaan()` instead")
        unused = ", ".join(name for name in named if _ESTIMATION.fullmatch(name))
        return replace(
            model, notes=model.notes + (f"The script's way to estimate was not used: {unused}.",) * bool(unused)
        )

    def dagify(self, formulas: list[str], named: dict[str, str]) -> str:
        """Return dagitty's code for the formulas of the package ggdag."""
        lines = []
        for formula in formulas:
            if not (found := re.fullmatch(rf"({NAME})\s*+~\s*+(~?)((?:\s*+{NAME}\s*+\+?)++)", formula)):
                raise InputError(f"{excerpt(formula)} is not a formula of `dagify()`")
            lines.append(f"{found[1]} {'<->' if found[2] else '<-'} {{{found[3].replace('+', ' ')}}}")
        for flag in "exposure", "outcome", "latent":
            lines += [f'"{name}" [{flag}]' for name in self.words(flag, named.get(flag, "NULL"))]
        return "\n".join(lines)

    def call(self, function: str, code: str, before: str) -> Model | None:
        unnamed, named = _arguments(code)
        piped = re.search(rf"({NAME})\s*+(?:\|>|%>%)\s*+(?:lavaan::)?\Z", before)
        if piped and isinstance(self.variables.get(piped[1]), _Text) and "model" not in named:
            unnamed.insert(0, piped[1])
        first = named.get("model", named.get("x", named.get("text", unnamed[0] if unnamed else "NULL")))
        if function in _START:
            # The package sem has a function of the same name, which takes what `specifyModel()` returned.
            return None if str(self.value(first)).startswith("specifyModel") else self.lavaan(function, unnamed, named)
        text = self.dagify(unnamed, named) if function == "dagify" else self.syntax(first)
        for status in _STATUS.finditer(self.code):  # These are calls such as `latents(g) <- "u"`.
            nodes = self.words(status[1], _extent(self.code, status.end(), ";\n").strip())
            body, brace = (text.rstrip()[:-1], "}") if re.match(r"(?s)\s*+\w++\s*+\{.*\}\s*+\Z", text) else (text, "")
            text = body + "".join(f'\n"{node}" [{status[1]}]' for node in nodes) + brace
        return _graph(text, "sem" if function == "specifyModel" else "dagitty", self.options)

    def models(self) -> Iterator[tuple[int, Model]]:
        """Yield the line and the model of each call, with the variables as they are at that point."""
        depth = position = calls = 0
        for step in _STEP.finditer(self.code):
            self.line, position = self.line + self.code.count("\n", position, step.end()), step.end()
            if step["name"] and depth == 0:
                code = _extent(self.code, position, ";\n}")
                self.count(len(code))
                self.variables[step["name"]] = self.value(code.strip())
            elif step["function"]:
                if (calls := calls + 1) > MAX_CALLS:
                    raise InputError(f"the script is over the limit of {MAX_CALLS} calls that fit a model")
                try:
                    before = self.code[max(0, step.start() - 200) : step.start()]
                    if model := self.call(step["function"], _extent(self.code, position, ")"), before):
                        yield self.line, model
                except InputError as error:
                    raise error if str(error).startswith("line ") else refusal(self.line, str(error)) from None
            depth += bool(step["function"] or step["bracket"] in ("(", "[")) - (step["bracket"] in (")", "]"))

    def unfitted(self) -> Iterator[tuple[int, Model]]:
        """Yield the line and the model of each string that holds one."""
        for name in re.findall(rf"[(,]\s*+({NAME})\s*+=(?!=)", re.sub(f"(?s){STRING}", "''", self.code)):
            if name.replace(".", "_") in Settings._fields or name in ("group", "constraints", *_OFF_ONLY):
                raise InputError(f"the argument `{name}` is read only in a call of {', '.join(_START)}")
        found = [
            each
            for each in re.finditer(f"(?s){STRING}", self.code)
            if re.search(r"~|\A.\s*+\w++\s*+\{(?s:.*)[<>]", each[0])
        ]
        for string in found[:2]:
            self.line = self.code.count("\n", 0, string.start()) + 1
            if "~" in (text := self.syntax(string[0])):
                yield self.line, read_syntax(text, Settings().with_options(self.options))
            else:
                yield self.line, _graph(text, "dagitty", self.options)
        if len(found) > 2:
            raise InputError(f"the script has {len(found)} models and fits none; give one at a time")


def _graph(text: str, format: str, options: ReadOptions) -> Model:
    if re.search(r"\b(?:dagitty|dagify|specifyModel)\(|^\s*'", text):
        raise InputError("the model's string holds R code")
    return model_from_text(text, options._replace(format=format))


def read(text: str, options: ReadOptions) -> Model:
    check_token_count(text, "R code")
    script = _Script(_code(text), options)
    if changed := _CHANGES.search(re.sub(f"(?s){STRING}", "''", script.code)):
        raise InputError(f"{excerpt(changed[0])} changes the model or makes data ordinal, which is not read")
    found: dict[Model, tuple[int, Model]] = {}
    for line, model in list(script.models()) or script.unfitted():
        found.setdefault(replace(model, notes=()), (line, model))
    if len(found) > 1:
        lines = excerpt(", ".join(str(line) for line, _ in found.values()))
        raise InputError(f"the script has {len(found)} different models, in the lines {lines}; give one at a time")
    if not found:
        _extent(script.code, 0, "")  # It names a quote that is left open.
        raise InputError("the R code holds no model: no string has a formula such as `y ~ x`, or a `dag { ... }`")
    return next(iter(found.values()))[1]
