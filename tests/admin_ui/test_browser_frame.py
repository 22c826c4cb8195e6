from tests.support.browser import screenshots


def test_an_editor_views_the_world_as_a_player(browser, served):
    page = browser.open(served, "editor")
    page.get_by_role("button", name="View as player").click()
    page.get_by_text("Player’s view").wait_for()
    screenshots(page, "as-player")
