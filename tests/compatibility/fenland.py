"""The world in each release's store: its files, what is done to it, and what it is asked."""

import json
import re

WORLD = "worlds/fenland"
VAULT = {
    "lore.yaml": """\
name: Fenland
calendar:
  eras:
    - {id: reed_age, name: Reed Age, aliases: [RA], years: 300}
    - {id: salt_age, name: Salt Age, aliases: [SA]}
  months: [Thaw, Sowing, Reaping, Frost]
  current: salt_age.year_60
secret: ["Plots/**"]
secret_fields: [true_name]
""",
    "People/Ada Vyr.md": """\
---
type: person
aliases: [The Heron]
born: 280 RA
died: 50 SA
faction: "[[Eel Guild]] (captain, 2 SA - 30 SA)"
true_name: Adalind
---
Ada keeps the tallies of smoked eels at [[Weir]]. %% She hides amethysts in the sluice. %%
""",
    "People/Bram Ødegård.md": """\
---
type: person
born: c. 10 SA
mother: "[[Ada Vyr]]"
location: "[[Weir]] (10 SA - 40 SA)"
---
A ferryman who never learned to swim. 🛶
""",
    "People/Dunn.md": "---\ntype: person\nborn: 40 SA\ndied: 20 SA\n---\nHe lives backwards.\n",
    "People/Edda.md": "---\ntype: person\nborn: 30 SA\ndied: 25 SA\n---\nA slip of the pen.\n",
    "Eel Guild.md": "---\ntype: faction\nfounded: 200 RA\n---\nThey hold the traps.\n",
    "Weir.md": '---\ntype: town\nruler: "[[Ada Vyr]] (5 SA - 45 SA)"\n---\nA town on stilts.\n',
    "Plots/Drowned Court.md": '---\ntype: faction\nleader: "[[Bram Ødegård]]"\n---\nThey meet at low tide.\n',
    "Marsh.md": """\
---
type: place
---
Reeds as far as the sea.

> [!secret|Edda]
> A causeway lies under them.

```leaflet
image: [[marsh.svg]]
marker: default, -0.01, 0.02, [[Weir]]
```
""",
    "marsh.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"/>\n',
    "history.yaml": """\
kind: timeline
events:
  - {name: Salt Tax, date: 12 SA}
  - name: Siege of Weir
    date: 3 Frost 14 SA
    location: Weir
    caused_by: Salt Tax
    participants: [Eel Guild, {name: Ada Vyr, secret: true}]
""",
    "templates/bounty.yaml": """\
type: Bounty
fields:
  reward: {type: integer, min: 0}
  real_reason: {type: text, visibility: gm}
relations:
  HUNTS: {to: Person}
logs:
  offers: {amount: integer}
""",
    "The Pike.md": '---\ntype: Bounty\nreward: 30\nreal_reason: Spite\nhunts: "[[Dunn]]"\n---\nWanted.\n',
}
LATER = {"Weir.md": VAULT["Weir.md"] + "\nIts bell was cast from anchors.\n"}
UPLOAD = b"name,type,born,faction\nFinch,Person,20 SA,Eel Guild (35 SA - 55 SA)\n"
_PEOPLE = ("Ada Vyr", "Bram Ødegård", "Finch", "Gil", "Drowned Court")
_RULED = {"subject": "The Heron", "relation": "RULES", "object": "Weir"}
_CALLS = [
    *(("entity_context", {"entity": name}) for name in _PEOPLE),
    *(("was_true_at", _RULED | {"at_time": date}) for date in ("290 RA", "20 SA", "43 SA")),
    ("was_true_at", _RULED | {"at_time": "43 SA", "as_of": 1}),
    ("kinship", {"a": "Ada Vyr", "b": "Bram Ødegård"}),
    ("event_chain", {"event": "Siege of Weir"}),
    ("timeline", {"entity": "Weir"}),
    ("convert_time", {"date": "3 Frost 14 SA"}),
    ("list_changes", {}),
    ("get_bounty", {"entity": "The Pike"}),
    ("list_bounty", {}),
]
_LISTS = (
    *("entities", "facts?limit=1000", "sources", "changes", "clashes", "proposals", "members", "tokens"),
    *("violations", "violations?status=accepted"),
)
PASSWORD = "reeds-and-rushes-14"
# Commands that print what only they can show.
HANDLERS = ["handler", "list", "--json"]
ADMIN = [
    "shell",
    "--no-imports",
    "--command",
    "from django.contrib.auth.models import User; user = User.objects.get(username='warden');"
    f"print(int(user.is_superuser and user.check_password('{PASSWORD}')))",
]

# In a world that nobody asks about, since a grant lapses, and a restore ends it.
CONNECT_A_CHAT = "from tests.support.oauth import Chat; Chat().connect('warden', 'spare')"


class Api:
    """The REST API, over `send(method, path, body, headers)`, which gives a status and a text."""

    def __init__(self, send):
        self.send = send

    def ask(self, path, body=None, token=None, method=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        method = method or ("GET" if body is None else "POST")
        status, text = self.send(method, f"/api/v1/{path}", body, headers)
        return status, json.loads(re.sub(r"http://127\.0\.0\.1(:\d+)?", "", text) or "null")

    def do(self, path, body=None, token=None, method=None):
        status, reply = self.ask(path, body, token, method)
        assert status < 300, (path, reply)
        return reply

    def call(self, tool, token=None, /, **arguments):
        return self.do(f"tools/{tool}", {"world_id": "fenland", **arguments}, token)

    @classmethod
    def of(cls, server):
        return cls(lambda *request: server.send(*request)[::2])


def live_in(api):
    """Leave one of everything in the store. Returns the tokens by name."""
    api.do("ingest/structured?world=fenland&name=crew.csv&wait=1", UPLOAD)
    api.call("add_entity", name="Gil", type="Person", born="15 SA", secret_properties={"debt": "nine eels"})
    api.call("update_entity", entity="Eel Guild", summary="Trappers and smokers.")
    tie = api.call("add_relation", subject="Gil", relation="MEMBER_OF", object="Eel Guild", secret=True)
    (reign,) = api.do(f"{WORLD}/facts?relation=RULES&object=Weir")["results"]
    api.call("retcon", fact_id=reign["id"], reason="She abdicated.", replacement={"valid_until": "40 SA"})
    api.call("undo_change", revision=api.call("set_alias", entity="Gil", alias="Gilly")["revision"])
    backwards = api.do(f"{WORLD}/violations?entity=Dunn&severity=error")["results"][0]
    api.call("resolve_violation", id=backwards["id"], status="accepted", note="It is a curse.")
    api.call("log_bounty_offers", entity="The Pike", date="41 SA", amount=25)

    api.do("worlds", {"name": "spare"})
    api.do(f"{WORLD}/sharing", {"all": True}, method="PUT")
    api.call("reveal", what=tie["fact"]["id"], to=["Dunn"])
    moved = {"kind": "moved", "what": "Gil", "to": "Marsh", "seen_by": ["Dunn"]}
    api.call("record_session", title="Low Tide", summary="Gil fled.", recap="The bell rang.", changes=[moved])
    api.do(f"{WORLD}/members", {"name": "maren", "role": "editor"})
    wanted = {
        "player": {"role": "player"},
        "proposer": {"role": "editor", "member": "maren", "proposes": True},
        "revoked": {"role": "reader"},
    }
    made = {name: api.do(f"{WORLD}/tokens", {"name": name, **fields}) for name, fields in wanted.items()}
    api.do(f"{WORLD}/tokens/{made['revoked']['id']}", method="DELETE")
    api.call("set_alias", made["proposer"]["token"], entity="Weir", alias="Stilt Town")
    return {name: token["token"] for name, token in made.items()}


def questions():
    """Each as (who asks, path, body). The owner, who needs no token, is None."""
    asked = [(f"tools/{tool}", {"world_id": "fenland", **arguments}) for tool, arguments in _CALLS]
    asked += [(f"{WORLD}/{path}", None) for path in _LISTS]
    return [
        *((who, path, body) for who in (None, "player") for path, body in asked),
        *((who, f"{WORLD}/entities", None) for who in ("proposer", "revoked")),
    ]


def lasting(status, reply):
    """An answer without the sentences that a later release may word better."""
    if status >= 400:
        return {"status": status, "code": reply["code"]}
    return {"status": status, "reply": {key: value for key, value in reply.items() if key != "reason"}}


def write_vault(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
