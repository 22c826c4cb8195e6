"""`show` in an MCP Apps host made of the official AppBridge, in a real browser, under the default CSP."""

import pytest
from playwright.sync_api import expect

from tests.support.apps_host import open_host, show
from tests.support.node import needs_micromamba
from tests.support.pictured import FEN, MARKUP
from tests.support.worlds import Vault

pytestmark = needs_micromamba


@pytest.fixture
def page(bare_server, browser, tmp_path):
    bare_server.lore.run("ingest", Vault(tmp_path / "fen").write(FEN).folder, "--world", "fen")
    return open_host(browser, bare_server)


@pytest.mark.every_store
def test_a_player_goes_through_all_four_pictures(page):
    view = show(page, picture="map", at_time="245", audience="player", world_id="fen")
    expect(view.locator(".map-pin")).to_have_text([MARKUP, "WeirBo"])
    expect(view.locator(".leaflet-image-layer")).to_have_js_property("naturalWidth", 1600)
    expect(view.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.evaluate("bridge.sendHostContextChange({theme: 'dark'})")
    expect(view.locator("body")).to_have_css("background-color", "rgb(24, 24, 27)")
    height = view.locator("body").bounding_box()["height"]
    assert 400 < height <= page.locator("iframe").bounding_box()["height"] < height + 1

    view.locator(".map-caption").get_by_role("link", name="Ada").click()
    expect(view.get_by_role("heading", level=1)).to_have_text("Relationships of Ada")
    expect(view.locator("#graph-when")).to_have_text("245")
    # Bo's child is not born yet.
    expect(view.locator('.graph-line[data-verdict="no"]')).to_have_count(1)
    view.get_by_label("Date slider").press("Home")
    expect(view.locator('.graph-line[data-verdict="yes"]')).to_have_count(0)
    view.get_by_role("button", name="All times").click()

    view.get_by_role("link", name="Family tree").click()
    expect(view.locator(".tree-name")).to_have_count(3)
    expect(view.get_by_role("link", name=f"Centre on {MARKUP}")).to_be_attached()
    expect(view.locator('.tree image[href^="data:image/webp"]')).to_be_visible()

    view.get_by_role("link", name="Timeline").click()
    expect(view.locator(".timeline-reigns")).to_contain_text("rules Fen")
    expect(view.locator(".timeline-lives .timeline-item")).to_have_count(1)
    view.get_by_role("button", name="Back").click()
    expect(view.get_by_role("heading", level=1)).to_have_text("Family of Ada")
    page.wait_for_function("told.length === 4")
    assert page.evaluate("told.at(-1)") == "The user is now looking at: Family of Ada."
    assert page.evaluate("bridge.teardownResource({})") == {}

    view = show(page, picture="graph", entity="Adda", world_id="fen")
    expect(view.get_by_role("status")).to_contain_text("Ada")


def test_a_host_that_allows_no_images_gets_the_rest(bare_server, browser, tmp_path):
    bare_server.lore.run("ingest", Vault(tmp_path / "fen").write(FEN).folder, "--world", "fen")
    page = open_host(browser, bare_server, images=False)
    browser.forgive_words("img-src 'none'")
    view = show(page, picture="map", world_id="fen")
    expect(view.get_by_role("status")).to_contain_text("allows no images")
    expect(view.locator(".map-pin")).to_have_count(3)
    view = show(page, picture="family_tree", entity="Ada", world_id="fen")
    expect(view.locator(".tree-name")).to_have_count(4)
    expect(view.locator(".tree image")).to_have_count(0)
