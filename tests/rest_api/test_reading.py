import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from entities.models import Fact
from tests.support.api import Api, refusal
from tests.support.worlds import note


def names(entities):
    return [entity["name"] for entity in entities]


def test_an_entity_is_read_by_id_name_or_alias_with_or_without_a_slash(api, world):
    ann = api.get("worlds/w/entities/ann")
    assert (ann["aliases"], ann["properties"]) == (["The Warden"], {"rank": "captain"})
    assert ann["lifespan"] == [{"valid_from": "200", "valid_until": "270"}]
    assert ann == api.get("worlds/w/entities/the warden/") == api.get("worlds/w/entities/")["results"][0]
    assert api.get("worlds/w/entities/ann", at_time="300")["exists"] == "no"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, ["Ann", "Bo", "Cy", "Mole", "Watch"]),
        ({"type": "faction"}, ["Watch"]),
        ({"tag": "guard"}, ["Ann"]),
        ({"search": "WA"}, ["Ann", "Watch"]),
        ({"search": "%"}, []),
        ({"where": "Rank: Captain"}, ["Ann"]),
        ({"at_time": "260", "type": "person"}, ["Ann", "Bo", "Mole"]),
        ({"audience": "player", "type": ""}, ["Ann", "Bo", "Cy", "Watch"]),
    ],
)
def test_entity_filters(api, world, query, expected):
    assert names(api.all("worlds/w/entities", limit=2, **query)) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"relation": "member of"}, ["Ann Watch", "Bo Watch", "Mole Watch"]),
        ({"relation": "MEMBER_OF", "at_time": "260", "audience": "player"}, ["Bo Watch"]),
        ({"relation": "CHILD_OF", "subject": "Bo"}, ["Cy Bo"]),
        ({"relation": "PARENT_OF", "subject": "Bo"}, []),
        ({"entity": "Cy"}, ["Cy Bo", "Cy None"]),
        ({"source": "GM Secrets/Mole.md"}, ["Mole Watch"]),
        ({"source": "GM Secrets/Mole.md", "audience": "player"}, []),
    ],
)
def test_fact_filters(api, world, query, expected):
    found = api.all("worlds/w/facts", limit=1, **query)
    assert sorted(f"{fact['subject']} {fact['object']}" for fact in found) == expected


def test_what_two_sources_say_is_one_fact_found_from_either_end_or_source(api, world):
    (marriage,) = api.all("worlds/w/facts", relation="SPOUSE_OF")
    assert marriage["sources"] == ["People/Ann.md", "People/Bo.md"]
    for query in ({"subject": "Ann"}, {"subject": "Bo"}, {"object": "Ann", "subject": "Bo"}):
        assert api.all("worlds/w/facts", relation="SPOUSE_OF", **query) == [marriage]
    (from_bo,) = api.all("worlds/w/facts", relation="SPOUSE_OF", source="People/Bo.md")
    assert from_bo["sources"] == marriage["sources"]


def test_every_stored_fact_can_be_read_by_its_id(api, world):
    for fact_id in Fact.objects.values_list("key", flat=True):
        assert api.get(f"worlds/w/facts/{fact_id}")["id"] == fact_id
    for listed in api.all("worlds/w/facts"):
        assert api.get(f"worlds/w/facts/{listed['id']}") == listed


def test_at_time_agrees_with_the_tools(api, demo):
    for at_time in ("250", "345"):
        listed = api.all("worlds/default/entities", at_time=at_time, limit=40)
        by_tool = demo("list_entities", at_time=at_time, limit=1000)["entities"]
        assert [(e["id"], e["exists"]) for e in listed] == [(e["id"], e["exists"]) for e in by_tool]
        for entity in ("house-vyr", "aldric-raventhorne", "mardonar"):
            facts = api.all("worlds/default/facts", entity=entity, at_time=at_time, limit=7)
            told = demo("entity_context", entity=entity, at_time=at_time, limit=1000)["facts"]
            assert told
            assert sorted((f["id"], f["verdict"]) for f in facts if f["relation"] != "EXISTS") == sorted(
                (f["id"], f.get("verdict", "yes")) for f in told
            )


def test_a_write_between_pages_neither_skips_nor_repeats(api, world):
    first = api.get("worlds/w/entities", limit=2)
    world.sync({"People/Ann.md": None, "People/Aa.md": "New.", "People/Ab.md": "New."})
    rest = api.all("worlds/w/entities", cursor=first["next_cursor"])
    assert names(first["results"] + rest) == ["Ann", "Bo", "Cy", "Mole", "Watch"]


@pytest.mark.parametrize("resource", ["entities", "facts", "sources", "violations"])
def test_pages_cover_a_list_with_a_constant_number_of_queries(api, vault, resource):
    files = {f"People/P{n}.md": note(born=300, died=200, member_of='"[[Watch]]"') for n in range(60)}
    vault.sync(files)
    query = {"relation": "MEMBER_OF"} if resource == "facts" else {}
    path = f"worlds/w/{resource}"
    whole = api.get(path, limit=1000, **query)["results"]
    assert len(whole) >= 60
    assert api.all(path, limit=7, **query) == whole
    deep = api.get(path, limit=50, **query)["next_cursor"]
    counts = set()
    for paging in ({"limit": 2}, {"limit": 50}, {"limit": 5, "cursor": deep}):
        with CaptureQueriesContext(connection) as queries:
            api.get(path, **paging, **query)
        counts.add(len(queries))
    assert len(counts) == 1


def test_a_player_gets_no_secret_source_and_no_text(api, world):
    player = Api.holding("player")
    sources = {source["path"]: source["id"] for source in api.all("worlds/w/sources")}
    assert {source["path"] for source in player.all("worlds/w/sources")} == sources.keys() - {
        "GM Secrets/Mole.md"
    }
    assert "sold the key" in api.get("worlds/w/sources/People/Ann.md")["text"]
    assert player.get(f"worlds/w/sources/{sources['People/Ann.md']}").keys() == {"id", "path", "kind"}
    assert refusal(player.send("GET", f"worlds/w/sources/{sources['GM Secrets/Mole.md']}")) == (404, "id")
    assert len(api.all("worlds/w/sources", path="People/", kind="file")) == 3


def test_an_etag_gives_304_until_what_its_reader_sees_changes(api, world):
    player = Api.holding("player")

    def status(client, etag):
        return client.send("GET", "worlds/w/facts", headers={"If-None-Match": etag}).status_code

    theirs, ours = (client.send("GET", "worlds/w/facts")["ETag"] for client in (player, api))
    assert (status(player, theirs), status(api, f'"other", W/{ours}')) == (304, 304)
    world.sync({"GM Secrets/Mole.md": note(type="Person", enemies='"[[Ann]]"')})
    assert (status(player, theirs), status(api, ours)) == (304, 200)


def test_violations_are_filtered_and_read(api, world):
    world.sync({"People/Di.md": note(born=300, died=200)})
    (found,) = api.all("worlds/w/violations", entity="Di", severity="error")
    assert api.get(f"worlds/w/violations/{found['id']}") == found
    assert found["sources"] == ["People/Di.md"]
    world.sync({"People/Di.md": note(born=200, died=230)})
    assert found["id"] in [violation["id"] for violation in api.all("worlds/w/violations", status="resolved")]
    assert found["id"] not in [violation["id"] for violation in api.all("worlds/w/violations")]


def test_a_world_is_created_once_and_only_by_the_operator(api, world):
    made = api.send("POST", "worlds", {"name": "Far Isles"})
    assert (made.status_code, made.json()["id"], made.json()["name"]) == (201, "far-isles", "Far Isles")
    assert refusal(api.send("POST", "worlds", {"name": "Other", "id": "far-isles"})) == (409, "id")
    assert refusal(api.send("POST", "worlds", {"name": "?!"})) == (400, "name")
    owner = Api.holding("owner")
    assert owner.send("POST", "worlds", {"name": "Mine"}).status_code == 403
    assert [found["id"] for found in api.all("worlds", limit=1)] == ["far-isles", "w"]
    assert [found["id"] for found in owner.all("worlds")] == ["w"]


def test_members_and_tokens_from_start_to_end(api, world):
    assert api.send("POST", "worlds/w/members", {"name": "kim", "role": "editor"}).status_code == 201
    made = api.send("POST", "worlds/w/tokens", {"role": "editor", "member": "kim"}).json()
    kim = Api(made.pop("token"))
    assert api.all("worlds/w/tokens") == [made] == [api.get(f"worlds/w/tokens/{made['id']}")]
    assert kim.send("GET", "worlds/w/entities/mole").status_code == 200
    api.send("PATCH", "worlds/w/members/kim", {"role": "player"})
    assert kim.send("GET", "worlds/w/entities/mole").status_code == 404
    assert api.send("DELETE", f"worlds/w/tokens/{made['id']}").json()["revoked_at"]
    assert kim.send("GET", "worlds").status_code == 401
    api.send("DELETE", "worlds/w/members/kim")
    assert api.all("worlds/w/members") == []
