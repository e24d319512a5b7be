"""A failure as a message for the terminal or the browser."""

from census.errors import InputError

_LONGEST_REFUSAL = 1100


def failure_text(error: Exception) -> str:
    """A refusal is cut short, since DuckDB and pydantic quote a faulty value whole."""
    message = str(error)
    is_long = isinstance(error, InputError) and len(message) > _LONGEST_REFUSAL
    return f"{message[:_LONGEST_REFUSAL]}..." if is_long else message
