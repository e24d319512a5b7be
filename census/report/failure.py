"""Turn a failure into a message for the terminal or the browser."""

from census.errors import InputError

_LONGEST_REFUSAL = 1100


def failure_text(error: Exception) -> str:
    """Return the message, cut short where it may quote a faulty value whole. A failed build's log is kept."""
    message = str(error)
    is_log = "\n" in message and not isinstance(error, InputError)
    return f"{message[:_LONGEST_REFUSAL]}..." if len(message) > _LONGEST_REFUSAL and not is_log else message
