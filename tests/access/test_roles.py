"""Every kind of caller against every tool and route. One that is not in these tables fails the test."""

import json
from contextlib import contextmanager
from random import Random

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from entities.access.members import add_member
from entities.access.tokens import create_token, revoke_token
from entities.worlds import find_world
from lore_tools.registry import all_tools
from lore_tools.schemas import input_schema
from templates_engine.saved_templates import save_template
from tests.support.arguments import Arguments
from tests.support.images import picture
from tests.support.routes import Holder, other_paths, rest_routes
from tests.support.worlds import OWNER, note

OWNERS = {"owner"}
WRITERS = OWNERS | {"editor"}
GMS = WRITERS | {"reader"}
ALL = GMS | {"player"}
NO_TOKEN_HOLDER = set()
# Static pages that say nothing of any world.
ANYONE = ALL | {"no token", "revoked"}

TOOLS = {
    name: roles
    for roles, names in (
        (ALL, "lookup entity_context list_entities list_worlds describe_world set_context"),
        (ALL, "was_true_at true_during state_at entities_present timeline convert_time"),
        (ALL, "list_lineage kinship succession location_hierarchy find_connection"),
        (ALL, "event_chain events_during lore_about search_lore cite character_knowledge"),
        (ALL, "scene_context narrate_arc suggest_hooks check_claims list_template_tools"),
        (ALL, "campaign_brief show"),
        (GMS, "find_contradictions find_anachronisms find_orphans find_ontology_violations"),
        (GMS, "explain_violation list_changes unread_passages who_knows"),
        (WRITERS, "run_consistency_check resolve_violation propose_facts record_session"),
        (WRITERS, "add_entity update_entity delete_entity set_alias merge_entities"),
        (WRITERS, "add_relation update_relation retcon add_lore_source undo_change reveal"),
        # Without `--save`.
        (NO_TOKEN_HOLDER, "save_to_vault"),
    )
    for name in names.split()
}

_UPLOAD = {"kind": "entities", "entities": [{"name": "Cy"}]}
# Who may use each route, and a body that it accepts.
ROUTES = {
    "GET api/v1": (ALL, None),
    "GET schema": (ALL, None),
    "GET docs": (ANYONE, None),
    "GET docs/<name>": (ANYONE, None),
    "GET worlds": (ALL, None),
    "POST worlds": (NO_TOKEN_HOLDER, {"name": "New"}),
    "GET worlds/<world>": (ALL, None),
    "GET worlds/<world>/entities": (ALL, None),
    "GET worlds/<world>/entities/<id>": (ALL, None),
    "GET worlds/<world>/images/<name>": (ALL, None),
    "GET worlds/<world>/facts": (ALL, None),
    "GET worlds/<world>/facts/<id>": (ALL, None),
    "GET worlds/<world>/sources": (ALL, None),
    "GET worlds/<world>/sources/<id>": (ALL, None),
    "GET worlds/<world>/violations": (GMS, None),
    "GET worlds/<world>/violations/<id>": (GMS, None),
    "POST worlds/<world>/entities": (WRITERS, {"name": "Cy", "type": "Person"}),
    "PATCH worlds/<world>/entities/<id>": (WRITERS, {"summary": "A beekeeper."}),
    "DELETE worlds/<world>/entities/<id>": (WRITERS, None),
    "POST worlds/<world>/facts": (WRITERS, {"subject": "Ada", "relation": "RULES", "object": "Guild"}),
    "PATCH worlds/<world>/facts/<id>": (WRITERS, {"valid_until": "255"}),
    "DELETE worlds/<world>/facts/<id>": (WRITERS, None),
    "POST worlds/<world>/facts/<id>/retcon": (WRITERS, {"reason": "It was a dream."}),
    "POST worlds/<world>/sources": (WRITERS, {"title": "Cy", "text": "A drover."}),
    "PATCH worlds/<world>/violations/<id>": (WRITERS, {"status": "accepted"}),
    "GET worlds/<world>/changes": (GMS, None),
    "GET worlds/<world>/changes/<revision>": (GMS, None),
    "POST worlds/<world>/changes/<revision>/undo": (WRITERS, {}),
    "GET worlds/<world>/clashes": (GMS, None),
    "GET worlds/<world>/clashes/<id>": (GMS, None),
    "POST worlds/<world>/clashes/<id>/settle": (WRITERS, {"keep": "file"}),
    "GET worlds/<world>/questions": (GMS, None),
    "POST worlds/<world>/questions/<id>/answer": (WRITERS, {"answer": "hide"}),
    "GET worlds/<world>/proposals": (GMS, None),
    "GET worlds/<world>/proposals/<id>": (GMS, None),
    "POST worlds/<world>/proposals/decide": (WRITERS, {}),
    "POST worlds/<world>/proposals/<id>/approve": (WRITERS, {}),
    "POST worlds/<world>/proposals/<id>/reject": (WRITERS, {}),
    "GET worlds/<world>/jobs": (GMS, None),
    "GET worlds/<world>/jobs/<id>": (GMS, None),
    "GET jobs/<id>": (GMS, None),
    "POST ingest/structured": (WRITERS, _UPLOAD),
    "GET worlds/<world>/members": (OWNERS, None),
    "POST worlds/<world>/members": (OWNERS, {"name": "eve", "role": "owner"}),
    "GET worlds/<world>/members/<name>": (OWNERS, None),
    "PATCH worlds/<world>/members/<name>": (OWNERS, {"role": "owner"}),
    "DELETE worlds/<world>/members/<name>": (OWNERS, None),
    "GET worlds/<world>/tokens": (OWNERS, None),
    "POST worlds/<world>/tokens": (OWNERS, {"role": "owner"}),
    "GET worlds/<world>/tokens/<id>": (OWNERS, None),
    "PATCH worlds/<world>/tokens/<id>": (OWNERS, {"characters": []}),
    "DELETE worlds/<world>/tokens/<id>": (OWNERS, None),
    "GET worlds/<world>/sharing": (OWNERS, None),
    "PUT worlds/<world>/sharing": (OWNERS, {"all": True}),
    "DELETE worlds/<world>/sharing": (OWNERS, None),
    "GET worlds/<world>/templates": (GMS, None),
    "POST worlds/<world>/templates": (WRITERS, {"text": "type: Quest"}),
    "GET worlds/<world>/templates/<type>": (GMS, None),
    "PUT worlds/<world>/templates/<type>": (WRITERS, {"text": "type: Job\nextends: Event"}),
    "DELETE worlds/<world>/templates/<type>": (WRITERS, None),
    "GET worlds/<world>/templates/<type>/versions/<number>": (GMS, None),
    "GET worlds/<world>/template-refusals": (GMS, None),
    "GET tools": (ALL, None),
    # Each tool is tried below.
    "POST tools/<name>": (ALL, {}),
}
# These need no token, and no token changes their answers. test_oauth.py tries those for signing in.
FOR_ANYONE = {
    *("", "^healthz/?$", r"^\.well-known/oauth-protected-resource(?:/mcp/?)?$"),
    *(".well-known/oauth-authorization-server", "oauth/authorize", "oauth/token", "oauth/revoke"),
    *("oauth/register", "oauth/register/<client_id>"),
}
ROLES = sorted(ALL)


@pytest.fixture
def holders(worlds):
    tokens = {role: create_token(OWNER, "fen", role).secret for role in ROLES}
    tokens["revoked"] = create_token(OWNER, "fen", "owner").secret
    revoke_token(OWNER, tokens["revoked"])
    tokens["another world's"] = create_token(OWNER, "moor", "owner").secret
    return {who: Holder(token) for who, token in {**tokens, "no token": None}.items()}


@pytest.fixture
def items(worlds, holders):
    """The id of one item in each list, by the list's name."""
    fen, _ = worlds
    save_template(find_world("fen"), "type: Job", caller=OWNER)
    fen.sync({"People/Backward.md": note(born=300, died=200), "Mill.md": note(mood="calm")})
    fen.call("update_entity", entity="Mill", properties={"mood": "grim"})
    fen.sync({"Mill.md": note(mood="merry"), "Mill (conflicted copy).md": "Wet."})
    fen.sync({"Weir.md": "![[weir.png]]", "weir.png": picture()})
    fen.call("add_entity", name="Di", type="Person")
    proposer = Holder(create_token(OWNER, "fen", "editor", proposes=True).secret)
    proposer.send("POST", "/api/v1/tools/add_entity", {"name": "Eli", "type": "Person"})
    add_member(OWNER, "fen", "bo", "reader")
    assert holders["owner"].send("POST", "/ingest/structured", _UPLOAD).status_code == 202
    found = {"worlds": "fen", "entities": "ada", "tools": "describe_world", "docs": "start.js"}
    found |= {"templates": "Job", "versions": 1, "images": "weir.png"}
    found["facts"] = fen.call("entity_context", entity="Guild")["facts"][0]["id"]
    for route in rest_routes():
        if route.method == "GET" and route.parameters == ["world"]:
            for item in holders["owner"].send("GET", route.url(world="fen")).json().get("results", ()):
                if "Spy" not in json.dumps(item):
                    name = item.get("id") or item.get("revision") or item.get("name")
                    found.setdefault(route.path.rpartition("/")[2], name)
    return found


@contextmanager
def on_trial():
    """Undoes what the block does, and then lists the statements by which it changed the store."""
    changes = []
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        yield changes
        changes += [
            query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))
        ]
        transaction.set_rollback(True)


def test_every_tool_and_route_is_in_a_table():
    assert {tool.name for tool in all_tools()} - TOOLS.keys() == set()
    assert {str(route) for route in rest_routes()} == ROUTES.keys()
    assert other_paths() == FOR_ANYONE | {"^mcp/?$"}


def test_each_role_is_shown_only_its_tools(holders):
    for role in ROLES:
        expected = {tool.name for tool in all_tools() if role in TOOLS[tool.name]}
        over_mcp = holders[role].rpc("tools/list").json()["result"]["tools"]
        over_rest = holders[role].send("GET", "/api/v1/tools", query={"limit": 1000}).json()["results"]
        assert {tool["name"] for tool in over_mcp} == {tool["name"] for tool in over_rest} == expected


def call_both_ways(holder, tool, arguments):
    """The REST status, all that was said, and what was written."""
    with on_trial() as by_rest:
        reply = holder.send("POST", f"/api/v1/tools/{tool.name}", arguments)
    with on_trial() as by_mcp:
        answer = holder.rpc("tools/call", name=tool.name, arguments=arguments)
    if reply.status_code == 401:
        assert answer.status_code == 401
    elif error := answer.json().get("error"):
        # A tool that the caller does not have is unknown, which the protocol refuses.
        assert (reply.status_code, error["code"]) == (404, -32602)
    else:
        assert answer.json()["result"].get("isError", False) == (reply.status_code != 200)
    return reply.status_code, reply.text + answer.text, by_rest + by_mcp


def test_each_caller_against_each_tool(holders):
    source = Arguments(
        Random(0),
        names=["Ada"],
        texts=["bees"],
        dates=["250"],
        relation=["MEMBER_OF"],
        properties=[("a", "b")],
    )
    for tool in all_tools():
        given = source.build(input_schema(tool), bare=True)
        for who, holder in holders.items():
            status, said, changes = call_both_ways(holder, tool, given | {"world_id": "fen"})
            case = (tool.name, who, said)
            if who in TOOLS[tool.name]:
                assert status not in (401, 403), case
                assert status < 500, case
                assert tool.writes or tool.sets_context or not changes, case
                continue
            assert not changes, case
            if who == "another world's":
                _, of_no_world, _ = call_both_ways(holder, tool, given | {"world_id": "nil"})
                assert said == of_no_world.replace("'nil'", "'fen'"), case
            else:
                assert status == (403 if who in ALL else 401), case


def test_each_caller_against_each_route(holders, items):
    for route in rest_routes():
        allowed, body = ROUTES[str(route)]
        steps = route.path.split("/")
        values = {name: items[steps[steps.index(f"<{name}>") - 1]] for name in route.parameters}
        query = {"world": "fen"} if "ingest" in steps else None
        for who, holder in holders.items():
            with on_trial() as changes:
                reply = holder.send(route.method, route.url(**values), body, query)
            case = (str(route), who, reply.status_code, reply.getvalue()[:300])
            is_of_a_world = query or {"world", "id"} & set(route.parameters)
            if who in allowed or (who == "another world's" and "owner" in allowed and not is_of_a_world):
                assert 200 <= reply.status_code < 300, case
                assert who in allowed or allowed is ANYONE or b'"fen"' not in reply.content, case
            else:
                refusal = 401 if who in ("no token", "revoked") else 403
                assert reply.status_code == (
                    404 if who == "another world's" and is_of_a_world else refusal
                ), case
                assert not changes, case


@pytest.mark.parametrize("role", ROLES)
def test_a_local_request_with_no_token_has_the_anonymous_role(holders, settings, role):
    settings.LORE_ANONYMOUS_ROLE = role
    assert holders["no token"].rpc("tools/list").json() == holders[role].rpc("tools/list").json()
    members = holders["no token"].send("GET", "/api/v1/worlds/moor/members")
    assert members.status_code == (200 if role == "owner" else 403)


def test_a_write_never_takes_its_world_from_the_context(holders, settings):
    settings.LORE_ANONYMOUS_ROLE = "owner"
    local = holders["no token"]
    assert local.send("POST", "/api/v1/tools/set_context", {"world_id": "fen"}).status_code == 200
    reply = local.send("POST", "/api/v1/tools/run_consistency_check", {})
    assert (reply.status_code, "several worlds" in reply.text) == (400, True)
