"""The Python SDK's client, given only a server's address and its own callback.

It prints the address to open and reads the one that the browser ended at. It then prints a tool's result
with its tokens, and does so again for each line that it reads.
"""

import json
import ssl
import sys
from urllib.parse import parse_qsl, urlsplit

import anyio
import httpx2
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata


class Memory:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


async def say(message):
    print(json.dumps(message), flush=True)


async def called_back():
    return AuthorizationCodeResult(**dict(parse_qsl(urlsplit(input()).query)))


async def main(url, callback, certificate):
    memory = Memory()
    metadata = OAuthClientMetadata(client_name="Test chat", redirect_uris=[callback])
    auth = OAuthClientProvider(url, metadata, memory, say, called_back)
    trust = ssl.create_default_context(cafile=certificate)
    async with (
        httpx2.AsyncClient(auth=auth, verify=trust, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        while True:
            result = await client.call_tool("list_worlds", {})
            tokens = {**memory.tokens.model_dump(), "client_id": memory.client.client_id}
            await say({"result": result.structured_content, **tokens})
            if not sys.stdin.readline():
                return
            # Its own clock tells it when to refresh.
            auth.context.token_expiry_time = 1


anyio.run(main, *sys.argv[1:])
