"""Showing a refused edit on its form, with the typing kept."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.forms import BaseForm

from entities.errors import LoreError


@contextmanager
def errors_on(form: BaseForm, fields: Mapping[str, str] | None = None) -> Iterator[None]:
    """Put a `LoreError` beside the field that its message starts with (`name: …`), else above the form.

    `fields` maps an argument's name to its field's, where they differ. Return from inside the block on
    success; what follows the block runs on failure.
    """
    try:
        yield
    except LoreError as error:
        argument, _, rest = str(error).partition(": ")
        field = (fields or {}).get(argument, argument)
        if rest and field in form.fields:
            form.add_error(field, rest[0].upper() + rest[1:])
        else:
            form.add_error(None, str(error))
