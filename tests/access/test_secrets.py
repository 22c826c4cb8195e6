"""A player gets exactly what they would if the secrets, and all references to them, had been deleted.

No tool or route is named here: each is found in the registry or the URL conf, and called by its schema.
"""

import json
from collections import Counter
from contextlib import contextmanager
from itertools import islice
from random import Random
from typing import NamedTuple

import pytest
from django.db import transaction
from django.utils.html import strip_tags

from entities.access.members import add_member
from entities.access.tokens import caller_with, create_token
from entities.record import sql_backend
from entities.record.visibility import visible_facts
from lore_base.errors import LoreError
from lore_tools.calls import run_tool
from lore_tools.registry import all_tools, find_tool
from lore_tools.schemas import input_schema
from tests.support import secretive
from tests.support.arguments import Arguments, CannotBuild
from tests.support.images import picture
from tests.support.oauth import Chat, browser_of, go_public
from tests.support.routes import Holder, rest_routes
from tests.support.worlds import OWNER, Vault

WORLD = "fen"
CALLS_OF_EACH = 12
MOST_PAGES = 4
SEEDS = [2, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, *range(3, 9)))]
IMAGES = {"Gallery.md": "![[bees.png]]\n", "Art/bees.png": picture("yellow")}
SECRET_IMAGES = {"Gallery.md": "![[bees.png]]\n\n%% ![[moths.png]] %%\n", "Art/moths.png": picture("grey")}


class Answer(NamedTuple):
    outcome: str
    body: object
    headers: tuple = ()


class ToolRead:
    def __init__(self, tool):
        self.tool = tool
        self.name = tool.name
        self.closed = tool.gm_only

    def arguments(self, source, bare=False):
        return source.build(input_schema(self.tool), bare=bare)

    def ask(self, token, arguments):
        try:
            return Answer("ok", run_tool(caller_with(token, via="test"), self.tool, arguments))
        except LoreError as error:
            return Answer(type(error).__name__, str(error))


class RouteRead:
    def __init__(self, route):
        self.route = route
        self.name = str(route)
        self.closed = getattr(route.operation, "gm_only", False)
        self.schema = route.operation.query_model.model_json_schema() if route.operation else {}

    def arguments(self, source, bare=False):
        values = source.build(self.schema, bare=bare)
        steps = self.route.path.split("/")
        for name in self.route.parameters:
            # An item's id is one that its list has shown.
            listed = source.pools[f"GET {'/'.join(steps[2 : steps.index(f'<{name}>')])}"]
            values[name] = WORLD if name == "world" else source.random.choice(listed or source.pools["id"])
        return values

    def ask(self, token, arguments):
        query = {key: value for key, value in arguments.items() if key not in self.route.parameters}
        reply = Holder(token).send("GET", self.route.url(**arguments), query=query)
        assert reply.status_code < 500
        body = reply.json() if reply["Content-Type"] == "application/json" else reply.getvalue()
        outcome = {200: "ok", 403: "Forbidden"}.get(reply.status_code, str(reply.status_code))
        return Answer(outcome, body, tuple(reply.headers.items()))


def all_reads():
    routes = [RouteRead(route) for route in rest_routes() if route.method == "GET"]
    # Last, since it changes what the others answer.
    tools = sorted((tool for tool in all_tools() if not tool.writes), key=lambda tool: tool.sets_context)
    return [*routes, *map(ToolRead, tools)]


@contextmanager
def world_of(folder, *versions, edits=()):
    """The world after syncing each version of its files. It is gone afterwards, so its id can be reused."""
    with transaction.atomic():
        vault = Vault(folder, WORLD)
        for files in versions:
            vault.sync(files)
        problems = vault.outcome.as_json()["problems"]
        assert not [problem for problem in problems if problem["severity"] == "error"]
        for tool, arguments in edits:
            vault.call(tool, **arguments)
        yield lambda role: create_token(OWNER, WORLD, role).secret
        transaction.set_rollback(True)


def questions(vault, reads, gm, player):
    """Calls about all that the GM can see, which a player who had guessed or peeked might make."""
    names = secretive.NAMES * 3 + secretive.SECRET_NAMES
    slips = [slip for name in secretive.SECRET_NAMES for slip in (name[:-1], name.split()[0])]
    words = secretive.WORDS + secretive.SECRET_WORDS
    source = Arguments(
        vault.random,
        names=names + slips[::3],
        texts=names + slips + words * 5,
        dates=[*vault.dates(), "current", "no date"],
        tags=[*words, "traitor"],
        **{"GET docs": ["start.js"], "GET worlds/<world>/images": ["bees.png", "moths.png"]},
        relation=["SWORN_TO", "sworn", "TITLE"],
        properties=[*(("mood", word) for word in words), ("true_name", "Night Heron")],
        where=[*(f"mood:{word}" for word in words), "true_name:Night Heron"],
    )
    for read in reads:
        for arguments in distinct(read, source, 3):
            body = read.ask(gm, arguments).body
            source.learn(body)
            if isinstance(body, dict):
                source.pools[read.name] += [item["id"] for item in body.get("results", ()) if "id" in item]
    calls = []
    for read in reads:
        drawn = distinct(read, source, 2 if read.closed else CALLS_OF_EACH)
        # Chance must not decide whether any of them gets an answer.
        tries = (read.arguments(source) for _ in range(0 if read.closed else 100))
        # History is refused to a player by every read, which says nothing of this one.
        tries = (one for one in tries if "as_of" not in one)
        drawn += islice((one for one in tries if read.ask(player, one).outcome in ("ok", "Forbidden")), 1)
        calls += [(read, arguments) for arguments in drawn]
    return calls


def distinct(read, source, count):
    drawn = [read.arguments(source, bare=not at) for at in range(count)]
    return [arguments for at, arguments in enumerate(drawn) if arguments not in drawn[:at]]


def pages(read, token, arguments):
    found = [read.ask(token, arguments)]
    while len(found) < MOST_PAGES and isinstance(found[-1].body, dict) and found[-1].body.get("next_cursor"):
        found.append(read.ask(token, arguments | {"cursor": found[-1].body["next_cursor"]}))
    return found


def difference(got, fair):
    same = next((at for at, (one, other) in enumerate(zip(got, fair, strict=False)) if one != other), 0)
    at = max(0, same - 100)
    return f"\n  got  {got[at : at + 300]}\n  fair {fair[at : at + 300]}"


def compare(seed, folder, reads):
    """Each call whose answers differ, and how the calls of each read came out."""
    vault = secretive.SecretiveVault(seed)
    whole, public = vault.with_secrets() | IMAGES | SECRET_IMAGES, vault.without_secrets() | IMAGES
    # Secrets that are added later leave a longer history, which must not show either.
    versions = [public, whole] if seed % 4 > 1 else [whole]
    with world_of(folder / "whole", *versions, edits=vault.secret_edits()) as token_for:
        calls = questions(vault, reads, token_for("owner"), token_for("player"))
        token = token_for("player")
        among_secrets = [pages(read, token, arguments) for read, arguments in calls]
    with world_of(folder / "public", public) as token_for:
        token = token_for("player")
        without_secrets = [pages(read, token, arguments) for read, arguments in calls]

    outcomes = {read: Counter() for read in reads}
    leaks = []
    for (read, arguments), got, fair in zip(calls, among_secrets, without_secrets, strict=True):
        outcomes[read][got[0].outcome] += 1
        if got != fair:
            leaks.append(f"{read.name} {json.dumps(arguments)}{difference(str(got), str(fair))}")
    return leaks, outcomes


@pytest.mark.parametrize("seed", SEEDS)
def test_secrets_change_no_answer_to_a_player(db, tmp_path, seed):
    leaks, outcomes = compare(seed, tmp_path, all_reads())
    assert not leaks, f"{len(leaks)} leaks:\n" + "\n".join(leaks[:: len(leaks) // 6 + 1])
    untested = {
        read.name: seen
        for read, seen in outcomes.items()
        if not (seen["ok"] or read.closed or set(seen) == {"Forbidden"})
    }
    assert not untested, "these only ever failed; teach tests/support/arguments.py what they take"


def test_secrets_change_nothing_that_a_player_is_shown_on_connecting_a_chat(db, tmp_path, settings):
    go_public(settings)
    vault, chat, shown = secretive.SecretiveVault(0), Chat(), []
    consent = chat.consent_page()
    for at, files in enumerate([vault.with_secrets(), vault.without_secrets()]):
        with world_of(tmp_path / str(at), files):
            add_member(OWNER, WORLD, "pat", "player")
            browser = browser_of("pat")
            guess = {"role": "reader", "characters": secretive.SECRET_NAMES[0]}
            replies = [browser.get(consent), browser.post(consent, guess)]
            chat.connect("pat", WORLD, **guess | {"role": "player"})
            replies.append(browser.get("/admin/chats/"))
            shown.append([strip_tags(reply.text).split() for reply in replies])
    assert shown[0] == shown[1] and "(pat)" in shown[0][-1]


def test_the_comparison_notices_a_broken_filter(db, tmp_path, monkeypatch, settings):
    settings.LORE_GRAPH_BACKEND = "sql"
    monkeypatch.setattr(
        sql_backend, "visible_facts", lambda viewer: visible_facts(viewer._replace(is_player=False))
    )
    leaks, _ = compare(0, tmp_path, [ToolRead(find_tool("entity_context"))])
    assert leaks


def test_an_argument_that_cannot_be_built_is_not_skipped():
    with pytest.raises(CannotBuild, match="shape"):
        Arguments(Random(0)).build({"properties": {"shape": {}}})
