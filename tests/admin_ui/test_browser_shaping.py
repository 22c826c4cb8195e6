"""Importing, and the editors, in a real browser."""

from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.support.browser import screenshots
from tests.support.worlds import Vault, note


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def test_a_picked_folder_is_previewed_confirmed_and_exported(served, browser, tmp_path):
    files = {"People/Åda.md": note("Keeps bees."), "GM Secrets/Zyxxar.md": "A cult.", "map.png": b"x"}
    folder = Vault(tmp_path / "Fens").write(files).folder
    page = browser.open(served, "admin")
    page.get_by_role("link", name="Import notes").click()
    page.get_by_label("Or a whole folder").set_input_files(folder)
    expect(page.get_by_text("Ready to send: 2 of its 3 files")).to_be_visible()
    expect(page.get_by_label("The new world’s name")).to_have_value("")
    screenshots(page, "import")
    press(page, "Preview")
    expect(page.get_by_text("2 entities added")).to_be_visible()
    screenshots(page, "import-preview")
    press(page, "Confirm the import")
    page.get_by_role("link", name="Open the world").click()

    page.get_by_role("link", name="Export").click()
    with page.expect_download() as download:
        press(page, "Download for players")
    names = ZipFile(download.value.path()).namelist()
    assert sorted(name.rpartition("/")[2] for name in names) == ["lore.yaml", "Åda.md"]


@pytest.mark.parametrize(
    ("path", "script"),
    [("/admin/import/", "folder.js"), ("/admin/calendar/", "editors.js"), ("/admin/calendar/", "pages.js")],
)
def test_no_form_can_be_used_before_its_script_listens(served, browser, path, script):
    page = browser.open(served, "admin")
    held = []
    page.route(f"**/{script}", lambda route: held.append(route))
    with page.expect_request(f"**/{script}"):
        page.goto(path, wait_until="commit")
    page.wait_for_timeout(500)
    assert page.locator("form").count() == 0
    held[0].continue_()
    expect(page.get_by_role("button", name="Preview").first).to_be_visible()


def test_a_template_is_written_and_its_tool_is_called(served, browser):
    page = browser.open(served, "editor")
    page.goto("/admin/templates/new/")
    page.get_by_label("The template").fill("type: Ship\nfields:\n  crew: {type: intger}\n")
    press(page, "Preview")
    expect(page.get_by_role("alert")).to_contain_text("Line 3")
    page.get_by_label("The template").fill("type: Ship\nfields:\n  crew: {type: integer}\n")
    press(page, "Preview")
    expect(page.get_by_text("Ship would have")).to_be_visible()
    screenshots(page, "template-preview")
    press(page, "Save")
    tool = page.get_by_role("link", name="List ship")
    expect(tool).to_be_visible()
    served.call("add_ship", world_id="default", name="The Eel", crew=7)
    tool.click()
    content = page.locator(".lore:not(.lore-switcher)")
    content.locator("form button.lore-primary").first.click()
    expect(content).to_contain_text("The Eel")


def test_a_month_is_added_and_moved(served, browser):
    page = browser.open(served, "editor")
    page.goto("/admin/calendar/")
    press(page, "Add a month")
    page.fill("[name=months-11-name]", "Lull")
    page.get_by_role("button", name="Move up").last.click()
    press(page, "Preview")
    expect(page.get_by_text("How dates would read")).to_be_visible()
    screenshots(page, "calendar-preview")
    press(page, "Save")
    expect(page.get_by_text("The calendar is saved.")).to_be_visible()
    expect(page.locator("[name=months-10-name]")).to_have_value("Lull")
    expect(page.locator("[name=months-11-days]")).to_have_value("5")
