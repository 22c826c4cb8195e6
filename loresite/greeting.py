"""What `lore serve` prints once it is ready: where it is, and how to connect and sign in."""

import json
import os
import shutil
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings

from admin_ui.sign_in.links import has_administrator, sign_in_path
from entities.access.authentication import anonymous_caller
from entities.access.public_address import mcp_url
from entities.access.server_token import server_token
from entities.worlds import all_worlds


def host_in_url(host: str) -> str:
    """The name by which a client reaches a server that listens on `host`."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"[{host}]" if ":" in host else host


def greeting(host: str, port: int, vault: Path | None = None, world: str | None = None) -> Iterator[str]:
    origin = f"http://{host_in_url(host)}:{port}"
    worlds = ", ".join(sorted({one.id for one in all_worlds()}.union([world] if world else [])))
    yield ""
    yield f"Lore Engine is serving {origin}/mcp"
    if settings.LORE_PUBLIC_URL:
        yield f"For claude.ai or ChatGPT, through your tunnel or proxy: {mcp_url()}"
    yield f"The REST API and its docs: {origin}/api/v1/docs"
    yield f"The admin: {origin}/admin/"
    yield f"Worlds: {worlds or 'none yet; run `lore ingest PATH` or `lore demo`'}"
    yield "For your own MCP client. Its token owns every world, so give it to nobody else:"
    signed = {"Authorization": f"Bearer {server_token()}"}
    yield _client_config({"type": "http", "url": f"{origin}/mcp", "headers": signed})
    if vault and (server := _over_stdio(vault, world)):
        yield "Or, for a client that starts its own server, such as Claude Desktop:"
        yield _client_config(server)
    yield _without_token()
    if not has_administrator():
        url = "" if origin == f"http://127.0.0.1:{settings.LORE_HTTP_PORT}" else f" --url {origin}"
        yield f"To sign in for the first time, open this within an hour (`lore signin{url}` prints another):"
        yield f"  {origin}{sign_in_path()}"
    if vault:
        yield f"{vault} is being loaded meanwhile. A report follows."
    yield "Ctrl-C stops the server."


def _without_token() -> str:
    caller = anonymous_caller()
    if caller is None:
        return "Requests without a token are refused."
    if caller.demo_only:
        return "Requests without a token can only read the demo worlds."
    return (
        f"LORE_ANONYMOUS_ROLE gives requests without a token the role {caller.role} in every world. "
        "Behind a proxy, that may be anyone."
    )


def _over_stdio(vault: Path, world: str | None) -> dict[str, Any] | None:
    # A shared store's address holds a password, which is not to be printed.
    if settings.DATABASE_URL or not (command := shutil.which("lore", path=sysconfig.get_path("scripts"))):
        return None
    arguments = ["mcp", "--watch", str(vault.expanduser().resolve()), *(["--world", world] if world else [])]
    home = {"env": {"LORE_HOME": str(settings.LORE_HOME)}} if os.environ.get("LORE_HOME") else {}
    return {"command": command, "args": arguments, **home}


def _client_config(server: dict[str, Any]) -> str:
    return "  " + json.dumps({"mcpServers": {"lore": server}}, ensure_ascii=False)
