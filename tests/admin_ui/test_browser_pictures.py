"""The pictures in a real browser."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.support.browser import add_users, follow, screenshots
from tests.support.worlds import note

BOXES = """() => [...document.querySelectorAll('#timeline text')].filter(text => text.textContent)
    .map(text => ({text: text.textContent, ...text.getBoundingClientRect().toJSON()}))"""
# In one go, since the timeline may be drawn afresh between two questions.
EVENTS = """() => [...document.querySelectorAll('.timeline-crowd')].reduce(
    (sum, crowd) => sum + Number(crowd.textContent),
    document.querySelectorAll('.timeline-events a').length)"""


@pytest.fixture(scope="module")
def fen(served):
    files = {
        "lore.yaml": "calendar: {eras: [{name: Third Age, aliases: [TA]}], months: [Thaw, Frost]}",
        "Guild.md": note(type="Faction", founded=200, allies='"[[Temple]] (240-250)"'),
        **{f"P{n}.md": note(type="Person", parents=f"P{n - 1}", born=200 + 9 * n) for n in range(1, 8)},
        **{f"Fair {n}.md": note(type="Event", date=230 + n // 8) for n in range(120)},
    }
    folder = served.lore.folder / "fen"
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    served.lore.run("ingest", folder, "--world", "fen")
    add_users(served.lore)
    return served


def test_an_alliance_comes_and_goes_with_the_slider(browser, fen):
    page = browser.open(fen, "player")
    page.goto("/admin/graph/?world=fen&entity=Guild")
    alliance, temple = page.locator(".graph-line"), page.get_by_role("link", name="Centre on Temple")
    page.get_by_label("Date", exact=True).fill("239")
    follow(page.get_by_role("button", name="Show", exact=True))
    expect(page.locator("#graph-when")).to_have_text("239")
    expect(alliance).to_be_hidden()
    place = temple.bounding_box()
    page.get_by_label("Date slider").press("ArrowRight")
    expect(alliance).to_be_visible()
    expect(page.locator("#graph-when")).to_have_text("240 TA")
    page.get_by_label("Date slider").press("End")
    expect(alliance).to_be_hidden()
    assert temple.bounding_box() == place
    follow(temple)
    expect(page).to_have_title("Relationships of Temple | fen | Lore Engine")
    expect(alliance).to_be_hidden()
    page.get_by_role("button", name="All times").click()
    expect(alliance).to_be_visible()
    screenshots(page, "graph")


def test_crowds_open_as_the_timeline_zooms(browser, fen):
    page = browser.open(fen, "player")
    page.goto("/admin/timeline/?world=fen")
    crowds, frame = page.locator(".timeline-crowd"), page.locator("#timeline")
    expect(crowds.first).to_be_visible()
    assert page.evaluate(EVENTS) == 120
    screenshots(page, "timeline")
    for _ in range(10):
        frame.press("+")
        page.evaluate("new Promise(requestAnimationFrame)")
        for a, b in combinations(page.evaluate(BOXES), 2):
            assert (
                a["right"] <= b["left"] or b["right"] <= a["left"] or abs(a["top"] - b["top"]) >= a["height"]
            )
    expect(crowds).to_have_count(0)
    expect(frame).to_contain_text("Frost")

    before, box = page.locator(".timeline-mark").all_text_contents(), frame.bounding_box()
    page.mouse.move(box["x"] + 700, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + 50, box["y"] + 10, steps=4)
    page.mouse.up()
    expect(page.locator(".timeline-mark").first).not_to_have_text(before[0])

    frame.press("0")
    crowds.first.press("Enter")
    expect(page.locator("#timeline-crowd")).to_contain_text("more events")
    follow(page.locator(".timeline-events a text").first)
    expect(page).to_have_title(re.compile(r"^Fair \d+ "))


def test_the_tree_is_walked_by_clicking(browser, fen):
    page = browser.open(fen, "player")
    page.goto("/admin/family-tree/?world=fen&entity=P4")
    screenshots(page, "family-tree")
    follow(page.get_by_role("link", name="1 child of P6"))
    follow(page.get_by_role("link", name="Centre on P7"))
    expect(page.locator(".is-focus")).to_contain_text("P7")
    follow(page.get_by_role("link", name="P5 · b. 245 TA"))
    expect(page).to_have_title("P5 | fen | Lore Engine")
