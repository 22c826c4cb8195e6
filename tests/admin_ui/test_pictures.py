"""The three pictures: what they hold, that it agrees with the tools, and that it stays bounded."""

import json
import re
from itertools import combinations

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from lore_pictures.family_tree import CARD_HEIGHT, CARD_WIDTH
from lore_pictures.graph_layout import NODE_HEIGHT, NODE_WIDTH
from tests.support.secretive import SecretiveVault
from tests.support.worlds import Vault, note

PAGES = ("graph", "timeline", "family-tree")
AGES = """calendar:
  eras: [{name: Before, aliases: [BF], direction: backward}, First Age, {name: Third Age, aliases: [TA]}]
"""
REALM = {
    "People/Ada.md": note(
        born="220",
        died="c. 290",
        faction='"[[Guild]] (240-250)"',
        location='["[[Realm]] (230-235)", "[[Town]] (260-270)"]',
        spouse='"[[Bram]] (245-03-02..)"',
        rules='"[[Realm]] (262-)"',
    ),
    "People/Bram.md": note(
        born="before 225", died="266", faction='["[[Guild]] (241-243)", "[[Guild]] (255-)"]'
    ),
    "Factions/Guild.md": note(founded="the 230s", allies='"[[Temple]] (c. 250-280)"'),
    "Factions/Temple.md": note(enemies='"[[Bram]]"'),
    "Places/Town.md": note(location='"[[Realm]]"'),
    "Places/Realm.md": note(founded="200"),
    "Events/Flood.md": note(date="248", participants='"[[Ada]]"'),
}


def picture(client, page, /, **query):
    response = client.get(f"/admin/{page}/", {"world": "w", **query})
    assert response.status_code == 200
    return response


def verdict_at(changes, stop):
    return [verdict for start, verdict in changes if start <= stop][-1]


def items(response):
    return {
        item["label"]: item for group in response.context["timeline"]["groups"] for item in group["items"]
    }


def overlapping(boxes, width, height):
    return [(a, b) for a, b in combinations(boxes, 2) if abs(a.x - b.x) < width and abs(a.y - b.y) < height]


def brood(size):
    rows = (
        f"Mother,PARENT_OF,Child {n},{200 + n % 50}\nChild {n},RULES,Realm,{250 + n % 50}"
        for n in range(size)
    )
    return {"ties.csv": "subject,relation,object,from\nGran,PARENT_OF,Mother,\n" + "\n".join(rows)}


def assert_graph_agrees(vault, graph, stops):
    seen = set()
    for stop in stops:
        at = graph.slider.stops[stop].text
        for line in graph.lines:
            asked = (line.strand.subject.id, line.strand.tie.fact.relation, line.strand.object.id)
            assert verdict_at(line.changes, stop) == vault.verdict(*asked, at), (asked, at)
            seen.add(verdict_at(line.changes, stop))
        for node in graph.nodes:
            assert verdict_at(node.changes, stop) == vault.verdict(node.entity.id, "EXISTS", None, at), (
                node,
                at,
            )
    return seen


@pytest.mark.slow
def test_every_stop_of_the_slider_agrees_with_was_true_at(vault, signed_in):
    vault.sync(REALM)
    graph = picture(signed_in("reader"), "graph", entity="Ada").context["graph"]
    assert len(graph.nodes) == len(REALM)
    assert assert_graph_agrees(vault, graph, range(len(graph.slider.stops))) == {
        "yes",
        "partly",
        "maybe",
        "no",
    }


@pytest.mark.parametrize("typed", ["250", "245-03-01", "the 240s", "c. 266", "before 240", "9000"])
def test_a_typed_date_agrees_too_and_moves_nothing(vault, signed_in, typed):
    vault.sync(REALM)
    client = signed_in("reader")
    always, graph = (picture(client, "graph", entity="Ada", at=at).context["graph"] for at in ("", typed))
    chosen = graph.slider.chosen
    assert graph.slider.stops[chosen].text == typed
    assert_graph_agrees(vault, graph, range(max(0, chosen - 1), min(chosen + 3, len(graph.slider.stops))))
    assert [node[:3] for node in graph.nodes] == [node[:3] for node in always.nodes]


def test_hiding_a_kind_of_tie_drops_those_who_had_no_other(vault, signed_in):
    vault.sync(REALM)
    response = picture(signed_in("reader"), "graph", entity="Ada", hide="PARTICIPATED_IN SPOUSE_OF")
    assert "Flood" not in [node.label for node in response.context["graph"].nodes]
    assert "spouse of" not in [line.words for line in response.context["graph"].lines]
    assert 'aria-label="Show spouse of"' in response.text


def test_a_reign_with_no_end_stops_with_the_life(vault, signed_in):
    vault.sync(REALM)
    client = signed_in("reader")
    world, own = items(picture(client, "timeline")), items(picture(client, "timeline", entity="Ada"))
    assert world["Ada rules Realm"]["when"] == "262 to c. 290"
    assert world["Ada rules Realm"]["to"] == world["Ada"]["to"]
    assert (world["Flood"]["from"] - world["Ada"]["from"], world["Flood"]["to"] - world["Ada"]["from"]) == (
        28,
        29,
    )
    assert own["spouse of Bram"]["to"] == own["Bram"]["to"]
    assert "Temple" not in own
    assert set(items(picture(client, "timeline", since="205", until="210"))) == {"Realm", "Bram"}


def test_eras_of_unknown_length_take_only_the_room_that_their_dates_need(vault, signed_in):
    dates = {
        "Dawn": "40 BF",
        "Rise": "First Age 10",
        "Fall": "First Age 90",
        "Dusk": "5 TA",
        "Haze": "First Age",
    }
    vault.sync({"lore.yaml": AGES, **{f"Events/{name}.md": note(date=date) for name, date in dates.items()}})
    response = picture(signed_in("reader"), "timeline")
    axis, drawn = response.context["timeline"]["axis"], items(response)
    assert [era["name"] for era in axis["eras"]] == ["Before", "First Age", "Third Age"]
    assert [(run["firstYear"], run["direction"]) for run in axis["runs"]] == [(42, -1), (1, 1), (1, 1)]
    assert drawn["Dawn"]["from"] + 49 == drawn["Rise"]["from"] == drawn["Fall"]["from"] - 80
    assert drawn["Fall"]["to"] < drawn["Dusk"]["from"] < axis["length"] < 200
    assert not re.search(r"\d{10}", json.dumps(response.context["timeline"]))


def test_the_slider_crosses_eras_of_unknown_length(vault, signed_in):
    elf = note(
        born="3 BF",
        died="4 TA",
        faction='"[[Guild]] (First Age 5..First Age 9)"',
        allies='"[[Orc]] (First Age)"',
    )
    vault.sync({"lore.yaml": AGES, "People/Elf.md": elf})
    graph = picture(signed_in("reader"), "graph").context["graph"]
    assert len(graph.slider.stops) < 50
    assert assert_graph_agrees(vault, graph, range(len(graph.slider.stops))) >= {"yes", "no"}


def test_cousin_marriages_and_cycles_draw_each_line_once(vault, signed_in):
    parents = {"Kid": "Ma, Pa", "Ma": "Aunt", "Pa": "Uncle", "Aunt": "Gran", "Uncle": "Gran", "Gran": "Kid"}
    vault.sync({f"People/{name}.md": note(parents=f"[{above}]") for name, above in parents.items()})
    cards = picture(signed_in("reader"), "family-tree", entity="Kid", up=6, down=6).context["tree"].cards
    assert sorted(card.label for card in cards if card.role != "repeat") == sorted(parents)
    assert sorted(card.label for card in cards if card.role == "repeat") == ["Gran", "Gran", "Kid"]
    assert not overlapping(cards, CARD_WIDTH, CARD_HEIGHT)


def test_each_cut_edge_of_the_tree_leads_further(vault, signed_in):
    vault.sync({f"People/P{n}.md": note(parents=f"P{n - 1}", born=200 + 20 * n) for n in range(1, 8)})
    client = signed_in("reader")
    tree = picture(client, "family-tree", entity="P4").context["tree"]
    assert [card.label for card in sorted(tree.cards, key=lambda card: card.x)] == [
        "P2",
        "P3",
        "P4",
        "P5",
        "P6",
    ]
    assert {cut.person.name: cut.words for cut in tree.cuts} == {"P2": "1 parent", "P6": "1 child"}


def test_a_partner_is_drawn_and_not_called_a_spouse(vault, signed_in):
    vault.sync({"People/Ada.md": note(partner_of="Bram", spouse="Cole")})
    tree = picture(signed_in("reader"), "family-tree", entity="Ada").context["tree"]
    drawn = {card.label: str(card) for card in tree.cards}
    assert ("partner" in drawn["Bram"], "partner" in drawn["Cole"]) == (True, False)


def test_a_hub_is_paged_and_costs_no_more_queries(vault, signed_in, monkeypatch):
    monkeypatch.setattr("lore_pictures.timeline_items.MOST_REIGNS", 100)
    vault.sync(brood(40))
    client, counts = signed_in("reader"), []
    for size in (50, 400):
        vault.sync(brood(size))
        for page in ("graph", "family-tree"):
            picture(client, page, entity="Mother")
        with CaptureQueriesContext(connection) as queries:
            graph, _, tree = (picture(client, page, entity="Mother") for page in PAGES)
            world = picture(client, "timeline")
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert (
        "and 365 more" in graph.text and "and 370 more" in tree.text and "300 more are left out" in world.text
    )
    assert not overlapping(graph.context["graph"].nodes, NODE_WIDTH, NODE_HEIGHT)
    last = picture(client, "family-tree", entity="Mother", page=14).context["tree"]
    assert (len(last.cards), last.cuts) == (12, [])
    assert "Gran" in [card.label for card in last.cards]


@pytest.mark.slow
def test_no_cards_overlap_in_royal92(vault, signed_in, corpus):
    vault.sync({"royal.ged": (corpus / "gedcom" / "royal92.ged").read_bytes()})
    client = signed_in("reader")
    for person in vault.call("list_entities", limit=1000)["entities"][::70]:
        if tree := picture(client, "family-tree", entity=person["id"], up=5, down=5).context["tree"]:
            assert not overlapping(tree.cards, CARD_WIDTH, CARD_HEIGHT), person


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (3, 4))])
def test_a_player_gets_the_pictures_of_a_world_with_no_secrets(db, tmp_path, signed_in, seed):
    lore, seen = SecretiveVault(seed), []
    for name, files in (("with", lore.with_secrets()), ("without", lore.without_secrets())):
        with transaction.atomic():
            Vault(tmp_path / name).sync(files)
            client = signed_in("player")
            asked = [(page, who) for page in PAGES for who in ("", "Ada Fenn", "Gil Roe", "Weir", "Sarrow")]
            pages = [picture(client, page, entity=who).text for page, who in asked]
            seen.append([text[text.index('class="picture-bar"') :] for text in pages])
            transaction.set_rollback(True)
    assert seen[0] == seen[1]
    assert sum("<svg" in text for text in seen[0]) >= 9


@pytest.mark.parametrize("page", PAGES)
def test_markup_in_a_name_stays_text(vault, signed_in, page):
    name = '</script><img src=x onerror="boo()">'
    vault.sync({"People/A.md": note(born=200, children="B"), "People/B.md": note(born=220)})
    # Readers strip markup from names, but an edit keeps what was typed.
    vault.call("update_entity", entity="A", name=name)
    text = picture(signed_in("reader"), page, entity="B").text
    assert "boo()" in text
    assert not re.findall(".{,200}<img src=x", text)


@pytest.mark.parametrize(
    ("page", "advice"), [("graph", "No ties"), ("timeline", "No dates"), ("family-tree", "No family")]
)
def test_nothing_to_draw_and_bad_input_are_explained(vault, signed_in, page, advice):
    vault.sync({"People/Ada.md": "Alone."})
    client = signed_in("reader")
    assert advice in picture(client, page).text
    assert advice in picture(client, page, entity="Ada", page="x", up="99").text
    assert "Did you mean Ada?" in picture(client, page, entity="Adda").text
    vault.sync(REALM)
    text = picture(client, page, entity="Ada", at="soon", since="soon", hide="\0", up="x").text
    assert "<svg" in text
    assert page == "family-tree" or ("cannot be read as a date" in text and 'value="soon"' in text)


def test_a_relative_with_nobody_between_is_listed_under_the_tree(vault, signed_in):
    vault.sync({"People/Ada.md": note(grandmother='"[[Nona]]"'), "People/Nona.md": ""})
    client = signed_in("reader")
    assert "Nona (grandmother)" in picture(client, "family-tree", entity="ada").text
    assert "Ada (grandchild)" in picture(client, "family-tree", entity="nona").text
