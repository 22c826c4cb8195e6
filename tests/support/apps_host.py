"""An MCP Apps host in a browser's page. `apps_host.js` is its script."""

import os
import subprocess
from functools import cache
from pathlib import Path

from tests.support.node import node, node_modules

_PACKAGES = ("@modelcontextprotocol/ext-apps@2.2.0", "@modelcontextprotocol/client@2.5.0", "esbuild@0.25.0")
# The browser's route answers for it, so no request is sent.
_SANDBOX = "https://sandbox.test/"
# What the specification has a host enforce on a view that declares no domains.
_CSP = (
    "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; media-src 'self' data:; connect-src 'none'"
)


@cache
def _script():
    modules = node_modules(*_PACKAGES)
    command = [node(), modules / "esbuild/bin/esbuild", Path(__file__).with_suffix(".js"), "--bundle"]
    env = os.environ | {"NODE_PATH": str(modules)}
    return subprocess.run(command, env=env, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def open_host(browser, server, width=760, images=True):
    """At the server's own origin, so that it may call /mcp."""
    page = browser.open(server)
    # The client tries for a stream, which a stateless server does not have.
    browser.forgive(405)
    page.set_viewport_size({"width": width, "height": 800})
    page.route("**/host", lambda route: route.fulfill(content_type="text/html", body="<body style=margin:0>"))
    policy = _CSP if images else _CSP.replace("img-src 'self' data:", "img-src 'none'")
    sandbox, headers = Path(__file__).with_name("apps_sandbox.html"), {"Content-Security-Policy": policy}
    page.route(_SANDBOX, lambda route: route.fulfill(path=sandbox, headers=headers))
    page.goto("/host")
    page.add_script_tag(content=_script())
    return page


def show(page, token=None, theme="light", **arguments):
    """Call the tool as a model would, and return the frame of its view."""
    how = {"token": token, "theme": theme, "sandbox": _SANDBOX}
    page.evaluate("([given, how]) => call('show', given, how)", [arguments, how])
    return page.frame_locator("iframe").frame_locator("iframe")
