"""A hosted chat and its user, in process."""

import base64
import hashlib
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.contrib.auth.models import User
from django.test import Client

from loresite import oauth_settings
from tests.support.routes import Holder

PUBLIC = "https://lore.example"
THROUGH_PROXY = {"Host": "lore.example", "X-Forwarded-Proto": "https"}
CALLBACK = "https://chat.example/callback"
VERIFIER = "v" * 50
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")


def go_public(settings, url=PUBLIC):
    settings.LORE_PUBLIC_URL = url
    settings.OAUTH2_PROVIDER = oauth_settings.provider(url)
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "lore.example"]
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def stranger():
    return Client(headers=THROUGH_PROXY)


def browser_of(name):
    client = stranger()
    client.force_login(User.objects.get(username=name))
    return client


def register(**metadata):
    given = {"client_name": "Chat", "redirect_uris": [CALLBACK], **metadata}
    return stranger().post("/oauth/register", given, "application/json")


def answer_in(response):
    assert response.status_code == 302, response.text
    return dict(parse_qsl(urlsplit(response["Location"]).query))


class Chat:
    def __init__(self, client_id=None):
        self.client_id = client_id or register().json()["client_id"]
        self.tokens = {}

    def consent_page(self, **changes):
        query = {
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": CALLBACK,
            "state": "s t&te",
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
            "resource": f"{PUBLIC}/mcp",
        } | changes
        given = {name: value for name, value in query.items() if value is not None}
        return stranger().get(f"/oauth/authorize?{urlencode(given)}")["Location"]

    def code(self, user, world="fen", asking=None, **chosen):
        page = self.consent_page(**asking or {})
        return answer_in(browser_of(user).post(page, {"_world": world, "role": "reader", **chosen}))["code"]

    def exchange(self, code, **changes):
        given = {"code": code, "code_verifier": VERIFIER, "redirect_uri": CALLBACK, **changes}
        return self.ask(grant_type="authorization_code", **given)

    def connect(self, user, world="fen", **chosen):
        assert self.exchange(self.code(user, world, **chosen)).status_code == 200
        return self

    def refresh(self, **changes):
        return self.ask(
            **{"grant_type": "refresh_token", "refresh_token": self.tokens["refresh_token"], **changes}
        )

    def ask(self, path="/oauth/token", **given):
        form = urlencode({"client_id": self.client_id, **given})
        reply = stranger().post(path, form, "application/x-www-form-urlencoded")
        if reply.status_code == 200 and reply.content:
            self.tokens = reply.json()
        return reply

    @property
    def holder(self):
        return Holder(self.tokens["access_token"], **THROUGH_PROXY)

    def is_let_in(self):
        return {200: True, 401: False}[self.holder.rpc("tools/list").status_code]

    def has_ended(self):
        return not self.is_let_in() and self.refresh().json().get("error") == "invalid_grant"

    def call(self, tool, /, **arguments):
        reply = self.holder.rpc("tools/call", name=tool, arguments=arguments).json()
        return reply.get("result", {}).get("structuredContent")
