"""From the link that `lore serve` prints to a player's first visit, in a real browser."""

import re

from playwright.sync_api import expect

from tests.support.browser import PASSWORD, follow, screenshots


def choose_account(page, name, password=PASSWORD):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password", exact=True).fill(password)
    page.get_by_label("Password again").fill(password)
    follow(page.get_by_role("button", name="Save and sign in"))


def test_from_the_first_sign_in_to_a_players_first_visit(browser, lore):
    with lore.serving(LORE_EMBEDDING_MODEL="off") as server:
        link = re.search(r"http://\S+/admin/welcome/\S+", (lore.folder / "serve.log").read_text())[0]
        page = browser.open(server)
        page.goto("/")
        expect(page.get_by_text("First time here?")).to_be_visible()
        screenshots(page, "sign-in")

        page.goto(link)
        choose_account(page, "mara", "short")
        expect(page.get_by_text("too short")).to_be_visible()
        expect(page.get_by_label("Name")).to_have_value("mara")
        screenshots(page, "welcome")
        choose_account(page, "mara")
        expect(page.get_by_text("Bring in your world")).to_be_visible()
        screenshots(page, "no-world")
        follow(page.get_by_role("button", name="Load the demo"))
        expect(page.get_by_text("imported notes")).to_be_visible()
        screenshots(page, "home")

        follow(page.get_by_role("link", name="Ask").first)
        screenshots(page, "ask")
        follow(page.get_by_role("link", name="Entity context"))
        page.get_by_label("Entity", exact=True).fill("Aldric Rav")
        page.get_by_role("option", name="Aldric Raventhorne").first.click()
        follow(page.get_by_role("button", name="Ask"))
        expect(page.locator(".lore-answer").first).to_contain_text("House Vyr")
        screenshots(page, "answer")

        follow(page.get_by_role("link", name="Tokens"))
        page.get_by_label("Name").fill("Laptop")
        follow(page.get_by_role("button", name="Make token"))
        bearer = {"Authorization": f"Bearer {page.locator('.lore-code').first.inner_text()}"}
        assert server.send("GET", "/api/v1/worlds", headers=bearer)[0] == 200
        screenshots(page, "tokens")
        page.once("dialog", lambda question: question.accept())
        follow(page.get_by_role("button", name="Revoke"))
        expect(page.get_by_text("no longer works")).to_be_visible()
        assert server.send("GET", "/api/v1/worlds", headers=bearer)[0] == 401

        follow(page.get_by_role("link", name="Members"))
        page.get_by_label("For whom").fill("Tom")
        follow(page.get_by_role("button", name="Make an invitation link"))
        guest = browser.open(server)
        guest.goto(page.locator(".lore-code").inner_text())
        choose_account(guest, "tom")
        expect(guest.get_by_text("In this world")).to_be_visible()
        expect(guest.get_by_text("Recent changes")).to_have_count(0)
        page.get_by_label("For whom").fill("Ida")
        follow(page.get_by_role("button", name="Make an invitation link"))
        screenshots(page, "members")

        for title in ("Jobs", "External tools", "Add a handler", "Members"):
            follow(page.get_by_role("link", name=title))
            screenshots(page, f"empty-{title}")
        follow(page.get_by_role("button", name="View as player"))
        expect(page.get_by_text("you are viewing this world as a player")).to_be_visible()
        screenshots(page, "refused")
        browser.forgive(403)

        assert page.goto(link).status == 404
        browser.forgive(404)
    log = (lore.folder / "serve.log").read_text()
    assert "Warning" not in log and "ERROR" not in log, log
