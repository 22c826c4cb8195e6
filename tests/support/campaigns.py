"""A small campaign with one of everything that a fault could lose, for tests of real processes."""

import json

from tests.support.images import picture
from tests.support.worlds import Vault, note

MAP = picture("blue")
NOTES = {
    "Ila.md": note("A scout.", type="pc"),
    "Brun.md": note("A smith.", type="pc"),
    "Odo.md": note("Odo keeps the toll.", type="npc"),
    "Reedby.md": note("A town.", type="town"),
    "Cave.md": note("Behind the weir. ![[cave.png]]", type="place", visibility="gm"),
    "cave.png": MAP,
    "Sessions/Session 1.md": "They met at [[Reedby]].",
}
REVEAL = {"what": "Cave", "to": ["Ila"], "idempotency_key": "reveal"}
SESSION = {
    "title": "The Crossing",
    "summary": "Odo drowned.",
    "recap": "You rowed to Reedby.",
    "seen_by": ["party"],
    "changes": [
        {"kind": "moved", "what": "party", "to": "Reedby"},
        {"kind": "died", "what": "Odo", "seen_by": ["Ila"]},
    ],
    "idempotency_key": "session",
}


def begin_campaign(lore, folder):
    vault = Vault(folder).write(NOTES)
    lore.run("ingest", vault.folder, "--world", "w")
    lore.run("share", "--all")
    return vault


def told(server):
    """What the GM and each character are told of every entity, less the places that it is cited from."""
    viewers = {"gm": {}, "Ila": {"character": "Ila"}, "Brun": {"character": "Brun"}}
    return {name: _world_of(server, viewer) for name, viewer in viewers.items()}


def _world_of(server, viewer):
    world = {}
    for entity in server.call("list_entities", limit=1000, **viewer)["entities"]:
        context = server.call("entity_context", entity=entity["id"], **viewer)
        facts = {(one["subject"], one["relation"], one["object"]) for one in context["facts"]}
        world[entity["name"]] = json.dumps([sorted(facts, key=str), len(context.get("images", ()))])
    return world
