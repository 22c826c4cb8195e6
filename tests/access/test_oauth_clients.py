"""How a client makes itself known. The resolver and the connections are mocks: no network is used."""

import io
import json
import socket
from datetime import timedelta
from types import SimpleNamespace

import pytest
import urllib3
from django.core.cache import cache
from django.utils import timezone
from oauth2_provider import cimd
from oauth2_provider.models import Application

from entities.access.members import add_member
from entities.access.oauth.clients import REGISTRATIONS_AN_HOUR
from tests.support.oauth import CALLBACK, Chat, browser_of, go_public, register, stranger
from tests.support.worlds import OWNER

DOCUMENT_URL = "https://chat.example/client.json"
PUBLIC_ADDRESS = "93.184.216.34"


@pytest.fixture(autouse=True)
def public(settings, worlds):
    go_public(settings)
    add_member(OWNER, "fen", "ada", "editor")


@pytest.fixture(autouse=True)
def web(monkeypatch):
    """Every name resolves to `addresses`, and every request is answered with `document`."""
    document = {"client_id": DOCUMENT_URL, "client_name": "Chat", "redirect_uris": [CALLBACK]}
    web = SimpleNamespace(addresses=[PUBLIC_ADDRESS], document=document, status=200, reached=[])

    def resolve(host, port, **_):
        return [(0, 0, 0, "", (address, port)) for address in web.addresses]

    def answer(pool, *_, redirect, **__):
        assert not redirect
        web.reached.append(pool.host)
        headers = {"Content-Type": "application/json", "Location": "https://inside.example/"}
        body = io.BytesIO(json.dumps(web.document).encode())
        return urllib3.HTTPResponse(body, headers, web.status, preload_content=False)

    resolver = SimpleNamespace(getaddrinfo=resolve, gaierror=socket.gaierror, IPPROTO_TCP=socket.IPPROTO_TCP)
    monkeypatch.setattr(cimd, "socket", resolver)
    monkeypatch.setattr(urllib3.HTTPSConnectionPool, "urlopen", answer)
    # The toolkit remembers a failure for a minute.
    cache.clear()
    return web


def is_asked_about(client_id=DOCUMENT_URL, **asking):
    return {200: True, 400: False}[browser_of("ada").get(Chat(client_id).consent_page(**asking)).status_code]


@pytest.mark.parametrize(
    "more",
    [
        {},
        {
            "grant_types": [
                "authorization_code",
                "refresh_token",
                "urn:ietf:params:oauth:grant-type:device_code",
            ]
        },
        {
            "token_endpoint_auth_method": "private_key_jwt",
            "token_endpoint_auth_methods_supported": ["none", "private_key_jwt"],
        },
    ],
    ids=["plain", "with another grant", "as ChatGPT's"],
)
def test_a_metadata_document_stands_for_a_registration(web, more):
    web.document |= more
    chat = Chat(DOCUMENT_URL).connect("ada")
    assert chat.refresh().status_code == 200 and chat.is_let_in()
    assert web.reached == [PUBLIC_ADDRESS]


@pytest.mark.parametrize(
    "private",
    [
        "127.0.0.1",
        "10.0.0.7",
        "192.168.1.1",
        "169.254.1.1",
        "100.64.0.1",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.7",
    ],
)
def test_a_document_is_never_fetched_from_a_private_address(web, private):
    web.addresses.append(private)
    assert not is_asked_about() and not web.reached


def test_a_documents_redirect_is_not_followed(web):
    web.status = 302
    assert not is_asked_about() and web.reached == [PUBLIC_ADDRESS]


@pytest.mark.parametrize(
    "fault",
    [
        {"client_id": "https://other.example/client.json"},
        {"token_endpoint_auth_method": "private_key_jwt"},
        {"redirect_uris": ["https://other.example/"]},
        {"padding": "x" * 20_000},
    ],
    ids=lambda fault: next(iter(fault)),
)
def test_an_unsound_document_is_refused(web, fault):
    web.document |= fault
    assert not is_asked_about()


def test_a_stranger_cannot_make_the_server_fetch_anything(web):
    chat = Chat(DOCUMENT_URL)
    assert stranger().get(chat.consent_page()).status_code == 302
    assert chat.exchange("code").status_code == chat.ask("/oauth/revoke", token="t").status_code == 401
    assert not web.reached


def test_a_client_is_registered_as_public_whatever_it_asks_for():
    answer = register(token_endpoint_auth_method="client_secret_post", client_name="A\u202e\nB" * 99).json()
    assert answer["token_endpoint_auth_method"] == "none" and answer["client_name"] == "AB" * 30
    assert not {"client_secret", "registration_access_token"} & answer.keys()
    assert stranger().put(f"/oauth/register/{answer['client_id']}").status_code == 404


@pytest.mark.parametrize(
    ("registered", "used"),
    [
        ("http://localhost/callback", "http://localhost:51234/callback"),
        ("http://127.0.0.1:1/", "http://127.0.0.1:33418/"),
        ("cursor://anysphere.cursor-mcp/oauth/callback",) * 2,
    ],
)
def test_a_program_on_the_users_computer_may_be_called_back(registered, used):
    chat = Chat(register(redirect_uris=["other-app://x/", registered]).json()["client_id"])
    assert "a program on this computer" in browser_of("ada").get(chat.consent_page(redirect_uri=used)).text
    assert (
        chat.exchange(chat.code("ada", asking={"redirect_uri": used}), redirect_uri=used).status_code == 200
    )


@pytest.mark.parametrize(
    "address",
    [
        "http://chat.example/",
        "javascript://x/%0aalert(1)",
        "https://claude.ai@chat.example/",
        "https://chat.example/ http://chat.example/",
        "https://chat.example/#part",
        "https://[",
        "https://cl\u0430ude.ai/",
        "https://chat.example\\.claude.ai/",
        7,
    ],
)
def test_an_unsafe_callback_cannot_be_registered(address):
    assert register(redirect_uris=[address]).status_code == 400


@pytest.mark.parametrize(
    ("body", "status"), [("", 400), ("[]", 400), ("[" * 9999, 400), (" " * 20_000, 413)], ids=range(4)
)
def test_a_garbled_registration_is_refused(body, status):
    assert stranger().post("/oauth/register", body, "application/json").status_code == status


def test_registration_is_limited_by_the_hour():
    replies = [register() for _ in range(REGISTRATIONS_AN_HOUR + 1)]
    assert [reply.status_code for reply in replies[-2:]] == [201, 429] and replies[-1]["Retry-After"]
    assert is_asked_about()
    Application.objects.update(created=timezone.now() - timedelta(minutes=61))
    assert register().status_code == 201
