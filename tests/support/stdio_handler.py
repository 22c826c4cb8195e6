"""A handler on standard input and output, which starts quickly because it has no SDK."""

import json
import os
import sys
import time
from pathlib import Path

with Path("pids").open("a") as pids:
    pids.write(f"{os.getpid()}\n")
print("A banner, which is no message", flush=True)
for line in sys.stdin:
    message = json.loads(line)
    name = message.get("params", {}).get("name")
    reply = {"error": {"code": -32601, "message": "Method not found"}}
    if message["method"] == "initialize":
        about = {"name": "stand-in", "version": "1"}
        reply = {"result": {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": about}}
    elif message["method"] == "tools/list":
        names = ("env", "stall", "flood", "crash")
        reply = {"result": {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in names]}}
    elif name == "env":
        reply = {"result": {"content": [], "structuredContent": dict(os.environ)}}
    elif name:
        if name == "crash":
            sys.exit(1)
        while True:
            time.sleep(1) if name == "stall" else os.write(1, b"x" * 65536)
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **reply}), flush=True)
