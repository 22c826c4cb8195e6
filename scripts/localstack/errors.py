"""The failure that the command reports as a message, with no traceback."""


class StackError(Exception):
    """Says what went wrong and what to do about it."""


def last_lines(output: str) -> str:
    """The end of a program's output, indented to sit under a message."""
    return "\n".join(f"    {line}" for line in output.strip().splitlines()[-20:])
