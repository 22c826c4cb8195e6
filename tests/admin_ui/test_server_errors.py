import errno

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.db import OperationalError, connection

STORE_WORDS = {"sqlite": "The store could not be used", "postgresql": "PostgreSQL has no connection to spare"}


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (OSError(errno.ENOSPC, "No space left on device", "/srv/private"), 503, "disk is full"),
        (OperationalError("too many clients"), 503, STORE_WORDS[connection.vendor]),
        (ValueError("/srv/private"), 500, "Something went wrong"),
    ],
)
def test_a_failure_outside_any_view_is_explained_and_names_no_path(
    signed_in, monkeypatch, error, status, words
):
    def fail(*_):
        raise error

    client = signed_in("admin")
    client.raise_request_exception = False
    monkeypatch.setattr(SessionStore, "load", fail)
    response = client.get("/admin/")
    assert response.status_code == status
    assert words in response.text
    assert "/srv/private" not in response.text
