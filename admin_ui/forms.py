"""Binding a form, and showing why an edit was refused."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, QueryDict

from entities.errors import LoreError


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data, or None if it is only being shown."""
    return request.POST if request.method == "POST" else None


@contextmanager
def errors_as_messages(request: HttpRequest) -> Iterator[None]:
    """For a button that has no form to return to: a `LoreError` is shown on the next page."""
    try:
        yield
    except LoreError as error:
        messages.error(request, str(error))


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
