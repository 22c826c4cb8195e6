import pytest

from tests.support.api import Api, refusal
from tests.support.worlds import note

ANN = "worlds/w/entities/ann"
ZED = {"name": "Zed", "type": "Person"}


def revision(api):
    return api.get("worlds/w")["revision"]


def membership(api):
    (fact,) = api.all("worlds/w/facts", subject="Ann", relation="MEMBER_OF")
    return f"worlds/w/facts/{fact['id']}"


def test_an_entity_from_start_to_end(api, world):
    made = api.send("POST", "worlds/w/entities", {"name": "Zoë Ång", "type": "Person", "born": 240})
    assert made.status_code == 201
    read = api.send("GET", made["Location"])
    assert (read.json()["name"], read["ETag"]) == ("Zoë Ång", made["ETag"])
    changed = api.send("PATCH", made["Location"], {"summary": "A smith."}, headers={"If-Match": made["ETag"]})
    assert api.get(made["Location"])["summary"] == "A smith."
    assert api.send("DELETE", made["Location"], headers={"If-Match": changed["ETag"]}).status_code == 200
    assert api.send("GET", made["Location"]).status_code == 404


def test_a_fact_from_start_to_end(api, world):
    said = {"relation": "ENEMY_OF", "subject": "Ann", "object": "Cy", "valid_from": "205"}
    made = api.send("POST", "worlds/w/facts", said)
    ended = api.send("PATCH", made["Location"], {"valid_until": "208"}, headers={"If-Match": made["ETag"]})
    assert (made.status_code, api.get(ended["Location"])["valid_until"]) == (201, "208")
    rewritten = api.send(
        "POST", f"{ended['Location']}/retcon", {"reason": "Bo", "replacement": {"subject": "Bo"}}
    )
    assert api.get(rewritten["Location"])["subject"] == "Bo"
    api.send("DELETE", rewritten["Location"], reason="Never was")
    assert api.all("worlds/w/facts", relation="ENEMY_OF") == []
    assert [change["reason"] for change in api.all("worlds/w/changes", action="retcon", limit=1)] == [
        "Never was",
        "Bo",
    ]


@pytest.mark.parametrize("method", ["PATCH", "DELETE"])
@pytest.mark.parametrize("kind", ["entity", "fact"])
def test_a_stale_etag_writes_nothing(api, world, kind, method):
    url, field = (ANN, "died") if kind == "entity" else (membership(api), "valid_until")
    held = {"If-Match": api.send("GET", url)["ETag"]}
    assert api.send("PATCH", url, {field: "260"}, headers=held).status_code == 200
    before = revision(api)
    assert refusal(api.send(method, url, {field: "265"}, headers=held)) == (412, "If-Match")
    assert revision(api) == before


def test_a_change_in_the_file_stales_an_etag_and_a_change_elsewhere_does_not(api, world):
    held = {"If-Match": api.send("GET", ANN)["ETag"]}
    api.send("POST", "worlds/w/entities", ZED)
    assert api.send("PATCH", ANN, {"born": "201"}, headers=held, dry_run=1).status_code == 200
    world.sync({"People/Ann.md": note("Retired.")})
    assert api.send("PATCH", ANN, {"born": "201"}, headers=held).status_code == 412
    assert api.send("PATCH", ANN, {"born": "201"}, headers={"If-Match": "*"}).status_code == 200


@pytest.mark.parametrize("path", ["worlds/w/entities", "tools/add_entity"])
def test_a_retry_writes_once(api, world, path):
    before, key = revision(api), {"Idempotency-Key": "k"}
    first, again = (api.send("POST", path, ZED, headers=key) for _ in range(2))
    assert (again.status_code, again.json()) == (first.status_code, first.json() | {"replayed": True})
    assert refusal(api.send("POST", path, ZED | {"name": "Yara"}, headers=key)) == (409, "idempotency_key")
    assert revision(api) == before + 1


def test_a_retry_is_not_refused_for_the_change_that_it_made(api, world):
    headers = {"Idempotency-Key": "k", "If-Match": api.send("GET", ANN)["ETag"]}
    assert [api.send("PATCH", ANN, {"died": "260"}, headers=headers).status_code for _ in range(2)] == [
        200,
        200,
    ]


def test_refused_writes_and_dry_runs_change_nothing(api, world):
    before = revision(api)
    tried = api.send("POST", "worlds/w/entities", ZED, dry_run="true")
    assert (tried.status_code, tried.json()["entity"]["name"], "Location" in tried) == (200, "Zed", False)
    assert api.send("DELETE", ANN, dry_run=1).status_code == 200
    assert refusal(api.send("PATCH", ANN, {"summary": "New.", "died": "whenever"})) == (400, "died")
    assert refusal(api.send("PATCH", ANN, {"entity": "Bo"})) == (400, "entity")
    assert refusal(api.send("POST", "worlds/w/entities", ZED | {"world_id": "x"})) == (400, "world_id")
    assert refusal(api.send("POST", "tools/add_entity", ZED, headers={"If-Match": "*"})) == (400, "If-Match")
    assert revision(api) == before


def test_a_proposal_waits_until_it_is_decided(api, world):
    assistant = Api.holding("editor", proposes=True)
    replies = [assistant.send("POST", path, ZED) for path in ("worlds/w/entities", "tools/add_entity")]
    assert [reply.status_code for reply in replies] == [202, 202]
    first, second = (f"worlds/w/proposals/{one['id']}" for one in api.all("worlds/w/proposals", limit=1))
    assert assistant.send("POST", f"{first}/approve").status_code == 403
    assert api.all("worlds/w/entities", search="zed") == []
    assert api.send("POST", f"{first}/approve").json() == assistant.get(first)
    assert api.send("POST", f"{second}/reject").json()["status"] == "rejected"
    assert api.send("POST", f"{second}/approve").status_code == 409
    assert len(api.all("worlds/w/entities", search="zed")) == 1


def test_changes_are_listed_and_undone(api, world):
    added = api.send("POST", "worlds/w/sources", {"title": "Zed", "text": "A smith."}).json()["revision"]
    assert api.get(f"worlds/w/changes/{added}") in api.all("worlds/w/changes", entity="Zed", since=1)
    assert api.send("POST", f"worlds/w/changes/{added}/undo").json()["undone"] == added
    assert api.send("GET", "worlds/w/entities/zed").status_code == 404
    assert [(c["revision"], c["via"]) for c in api.all("worlds/w/changes", limit=2)] == [
        (3, "rest"),
        (2, "rest"),
        (1, "test"),
    ]
    assert refusal(api.send("GET", "worlds/w/changes/9")) == (404, "revision")
    assert refusal(api.send("GET", "worlds/w/changes/latest")) == (400, "revision")


def test_a_clash_is_listed_and_settled(api, world):
    api.send("PATCH", "worlds/w/entities/cy", {"died": "215"})
    world.sync({"People/Cy.md": note(born=170, died=220)})
    (clash,) = api.all("worlds/w/clashes")
    url = f"worlds/w/clashes/{clash['id']}"
    assert (api.get(url), clash["file"]) == (clash, "People/Cy.md")
    assert (
        Api.holding("editor", proposes=True).send("POST", f"{url}/settle", {"keep": "file"}).status_code
        == 403
    )
    assert api.send("POST", f"{url}/settle", {"keep": "file"}).json()["status"] == "took_file"
    assert api.get("worlds/w/entities/cy")["lifespan"][0]["valid_until"] == "220"
    assert api.send("POST", f"{url}/settle", {"keep": "edit"}).status_code == 409


def test_a_violation_is_accepted(api, world):
    (caused, *_) = api.send("PATCH", "worlds/w/entities/cy", {"died": "100"}).json()["violations"]
    api.send(
        "PATCH", f"worlds/w/violations/{caused['id']}", {"status": "accepted", "note": "Time runs back."}
    )
    assert [found["note"] for found in api.all("worlds/w/violations", status="accepted")] == [
        "Time runs back."
    ]
