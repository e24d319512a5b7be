"""Parse by a lark grammar, within the limits and with refusals that name the line and the token."""

import re
from functools import cache
from typing import Any

from lark import Lark, UnexpectedCharacters, UnexpectedToken

from census.errors import InputError, excerpt
from census.formats.builder import check_token_count, refusal
from census.formats.limits import MAX_NESTING

# This is a lark tree or token. Which of them a child is follows from the grammar, which a type checker cannot read.
Syntax = Any

_DEPTH_CHANGE = {"{": 1, "(": 1, "[": 1, "}": -1, ")": -1, "]": -1}


@cache
def _parser(grammar: str) -> Lark:
    return Lark(grammar, parser="lalr")


def _unexpected(text: str, position: int, language: str) -> InputError:
    rest = text[position : position + 200]
    position += len(rest) - len(rest.lstrip(" \t"))
    start = max(text.rfind("\n", 0, position) + 1, position - 40)
    written = text[start : position + 40].partition("\n")[0]
    token = re.match(r"[\w.]+|[^\w\s]+", text[position : position + 80])
    return refusal(
        text.count("\n", 0, position) + 1,
        f"unexpected {excerpt(token[0]) if token else 'end of line'} in {excerpt(written)}, read as {language}",
    )


def parse(grammar: str, text: str, language: str) -> Syntax:
    check_token_count(text, language)
    parser, depth, token = _parser(grammar).parse_interactive(text), 0, None
    try:
        for token in parser.iter_parse():
            depth += _DEPTH_CHANGE.get(token.value, 0)
            if depth > MAX_NESTING:
                raise refusal(token.line, f"{excerpt(token)} is nested past the limit of {MAX_NESTING} levels")
        return parser.feed_eof(token)
    except UnexpectedCharacters as error:
        raise _unexpected(text, error.pos_in_stream or 0, language) from None
    except UnexpectedToken as error:
        if error.token.type != "$END":
            raise _unexpected(text, error.token.start_pos or 0, language) from None
        if token is None:
            raise InputError(f"the input holds no graph, read as {language}") from None
        lack = "a closing bracket is missing" if depth else "the statement is unfinished"
        raise refusal(token.line, f"the input ends after {excerpt(token)} and {lack}, read as {language}") from None
