import errno
import re

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.db import OperationalError


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (OSError(errno.ENOSPC, "No space left on device", "/srv/private"), 503, "disk is full"),
        (OperationalError("too many clients"), 503, "Nothing was changed|no connection to spare"),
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
    assert re.search(words, response.text)
    assert "/srv/private" not in response.text
