"""Records a release's surface, and a store made by it, for all later versions to be tested against."""

import argparse
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.compatibility import fenland
from tests.compatibility.releases import ANSWERS, BACKUP, DUMP, FOLDER, SURFACE, VAULT_PLACE, write_text
from tests.support.processes import Installation

HERE = Path(__file__).parent
CHECKOUT = HERE.parents[1]
PUBLIC = "https://lore.example"


def record(scratch, target):
    lore = Installation(scratch, PYTHONPATH=str(CHECKOUT), LORE_MAX_REQUESTS_PER_SECOND="10000")
    surface = subprocess.check_output([sys.executable, "-P", HERE / "surface.py"], env=lore.env, text=True)
    write_text(target / SURFACE, surface)

    vault = scratch / "fenland"
    answers = json.dumps(_make_store(lore, vault))
    write_text(target / ANSWERS, answers.replace(json.dumps(str(vault))[1:-1], VAULT_PLACE))
    with closing(sqlite3.connect(scratch / "home" / "lore.sqlite3")) as store:
        _move_vault(store, vault)
        dump = "\n".join(_dump(store))
    assert scratch.name not in dump and CHECKOUT.as_posix() not in dump, "the store names a local path"
    write_text(target / DUMP, dump)
    lore.run("backup", "backup.zip")
    shutil.copyfile(scratch / "backup.zip", target / BACKUP)


def _make_store(lore, vault):
    for version in (fenland.VAULT, fenland.LATER):
        fenland.write_vault(vault, version)
        lore.run("ingest", vault, "--finish")
    with lore.serving() as server:
        api = fenland.Api.of(server)
        tokens = fenland.live_in(api)
        answers = [
            [who, path, body, fenland.lasting(*api.ask(path, body, tokens.get(who)))]
            for who, path, body in fenland.questions()
        ]
        # Any MCP server can be a handler, and one is at hand.
        add = ["handler", "add", "scribe", f"{server.url}/mcp?groups=causal", "--timeout=90", "--ask-secret"]
        subprocess.check_output([*lore.command, *add], env=lore.env, input=tokens["player"].encode())
        (handler,) = json.loads(lore.run(*fenland.HANDLERS).stdout)
    refused = [answer for answer in answers if answer[0] is None and answer[-1]["status"] != 200]
    assert not refused, refused
    account = ["--no-input", "--username", "warden", "--email", "warden@example.org"]
    lore.run("createsuperuser", *account, DJANGO_SUPERUSER_PASSWORD=fenland.PASSWORD)
    lore.run("shell", "--command", fenland.CONNECT_A_CHAT, LORE_PUBLIC_URL=PUBLIC)
    kept = ("name", "address", "role", "timeout", "has_secret", "tools")
    printed = [[fenland.HANDLERS, [{key: handler[key] for key in kept}]], [fenland.ADMIN, 1]]
    return {"vault": fenland.VAULT | fenland.LATER, "tokens": tokens, "answers": answers, "printed": printed}


def _move_vault(store, vault):
    """Take the scratch folder's name out of every column, as plain text and as JSON."""
    columns = store.execute(
        "SELECT t.name, c.name FROM pragma_table_list t, pragma_table_info(t.name) c WHERE t.type = 'table'"
    ).fetchall()
    with store:
        for table, column in columns:
            for place in {str(vault), json.dumps(str(vault))[1:-1]}:
                if store.execute(f'SELECT 1 FROM "{table}" WHERE instr("{column}", ?)', [place]).fetchone():
                    store.execute(
                        f'UPDATE "{table}" SET "{column}" = replace("{column}", ?, ?)', [place, VAULT_PLACE]
                    )


def _dump(store):
    """The store as SQL. Python's own `iterdump` cannot write a full-text index that loads again."""
    schema = store.execute("SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL").fetchall()
    kinds = dict(store.execute("SELECT name, type FROM pragma_table_list"))
    tables = {name: sql for kind, name, sql in schema if kind == "table" and not name.startswith("sqlite_")}
    yield "BEGIN;"
    # A virtual table makes its own shadow tables, which hold its rows.
    yield from (f"{sql};" for name, sql in tables.items() if kinds[name] != "shadow")
    for name in [*(name for name in tables if kinds[name] != "virtual"), "sqlite_sequence"]:
        columns = store.execute("SELECT name FROM pragma_table_info(?)", [name])
        values = " || ',' || ".join(f'quote("{column}")' for (column,) in columns)
        yield f'DELETE FROM "{name}";'
        for (row,) in store.execute(f'SELECT {values} FROM "{name}"'):
            yield f'INSERT INTO "{name}" VALUES({row});'
    yield from (f"{sql};" for kind, _, sql in schema if kind != "table")
    yield "COMMIT;"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.compatibility.record", description=__doc__)
    parser.add_argument("name", help="the release's name, which its folder takes")
    options = parser.parse_args()
    if (FOLDER / options.name).exists():
        parser.error(f"{options.name} is recorded already, and a record is never changed. Give a new name.")
    with TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        (scratch / "record").mkdir()
        record(scratch, scratch / "record")
        print(shutil.copytree(scratch / "record", FOLDER / options.name))


if __name__ == "__main__":
    main()
