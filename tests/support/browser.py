"""A real Chromium on a real `lore serve`."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

PASSWORD = "a long test password"
ROLES = ("owner", "editor", "reader", "player")
WIDE = {"width": 1360, "height": 900}
PHONE = {"width": 390, "height": 844}
# The defaults are too short for a busy machine.
_PATIENCE_MS = 60_000
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_ADD_USERS = f"""
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.contrib.auth.models import User
from loresite.management.base import OPERATOR
from entities.models import Member, World
from seed.sharing.choices import changing_sharing, share_everything

for world in World.objects.all():
    with changing_sharing(OPERATOR, world.slug) as revision:
        share_everything(revision)

password = PBKDF2PasswordHasher().encode({PASSWORD!r}, "s" * 22, iterations=1)
User.objects.get_or_create(username="admin", defaults=dict(password=password, is_superuser=True))
for role in {ROLES!r}:
    user, _ = User.objects.get_or_create(username=role, defaults=dict(password=password))
    for world in World.objects.all():
        Member.objects.get_or_create(world=world, user=user, role=role)
"""


def add_users(installation):
    """The superuser `admin`, and a user named after each role, who has it in every world so far, shared."""
    installation.run("shell", "-c", _ADD_USERS)


@contextmanager
def running_chromium():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=_PATIENCE_MS)
    named = os.environ.get("LORE_TEST_CHROMIUM")
    names = [named] if named else ["chromium", "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        (pytest.fail if named else pytest.skip)("Chromium is not on PATH; set LORE_TEST_CHROMIUM to it")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        yield browser
        browser.close()


class Browser:
    """Opens pages, and keeps in `faults` each console error and each request that leaves the server."""

    def __init__(self, chromium):
        self.chromium = chromium
        self.contexts = []
        self._logged = []
        self._forgiven = []

    def open(self, server, user=None, **options):
        """A Playwright page with its own cookies, signed in as `user`. It takes paths: `goto("/admin/")`."""
        context = self.chromium.new_context(base_url=server.url, viewport=WIDE, **options)
        self.contexts.append(context)
        context.set_default_timeout(_PATIENCE_MS)
        context.route(lambda url: not url.startswith(f"{server.url}/"), self._refuse)
        context.on("console", lambda line: line.type == "error" and self._logged.append(line.text))
        context.on("weberror", lambda thrown: self._logged.append(str(thrown.error)))
        page = context.new_page()
        if user:
            page.goto("/admin/login/")
            page.fill("[name=username]", user)
            page.fill("[name=password]", PASSWORD)
            follow(page.get_by_role("button", name="Sign in"))
            assert page.url == f"{server.url}/admin/"
        return page

    def forgive(self, status):
        """Chromium logs an error page as a console error. Call this for one that is opened on purpose."""
        self.forgive_words(f"status of {status}")

    def forgive_words(self, words):
        self._forgiven.append(words)

    @property
    def faults(self):
        return [fault for fault in self._logged if not any(words in fault for words in self._forgiven)]

    def _refuse(self, route):
        self._logged.append(f"A request left the server: {route.request.url}")
        route.abort()


def ready(page):
    """Wait until the page's scripts have run, the theme has shown it, and its fonts have arrived."""
    page.wait_for_load_state()
    page.wait_for_selector("html:not([x-cloak])")
    page.evaluate("document.fonts.ready.then(() => {})")


def follow(control):
    """Click what leads to another page, and wait for that page. Else the next step may act on the old one."""
    control.wait_for()
    ready(control.page)
    with control.page.expect_event("load"):
        control.click()
    ready(control.page)


def screenshots(page, name):
    """Check that the page fits a phone. With LORE_TEST_SCREENSHOTS=FOLDER, save it four ways there."""
    folder = os.environ.get("LORE_TEST_SCREENSHOTS")
    ready(page)
    for width, size in (("phone", PHONE), ("wide", WIDE)):
        page.set_viewport_size(size)
        # Scripts lay some pages out afresh, a frame or two later.
        page.wait_for_function("width => document.documentElement.scrollWidth <= width", arg=size["width"])
        for scheme in ("dark", "light") if folder else ():
            page.evaluate("dark => document.documentElement.classList.toggle('dark', dark)", scheme == "dark")
            file = Path(folder, f"{name}-{width}-{scheme}.png")
            page.screenshot(path=file, full_page=True, animations="disabled")
