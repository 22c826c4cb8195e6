"""Runs benchmarks, and prints Markdown tables. A benchmark is a module with `run(shop, notes)`."""

import argparse
import os
import sys
import tempfile
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from bench.workshop import STACK_SETTINGS, Workshop

# The size of each one's world. Those that write come after those that only read the same world.
BENCHMARKS = {
    "peer": 1_000,
    "ingest": 10_000,
    "checks": 10_000,
    "reads": 10_000,
    "stores": 10_000,
    "engines": 10_000,
    "round_trip": 10_000,
    "reveals": 2_000,
    "startup": 10_000,
    "handshake": 10_000,
    "templates": 1_000,
    "search": 0,
    "scale": 100_000,
    "admin_pages": 100_000,
    "writes": 100_000,
    "contention": 10_000,
    "load": 10_000,
    "web_workers": 10_000,
    "workers": 2_000,
}
STORES = {"embedded": "The embedded store", "stack": "PostgreSQL, Neo4j and Redis"}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"default: all of {' '.join(BENCHMARKS)}")
    parser.add_argument("--notes", type=int, help="another size for the generated worlds")
    parser.add_argument(
        "--store", choices=list(STORES), help="default: both, if the stack's addresses are set"
    )
    parser.add_argument(
        "--keep",
        type=Path,
        metavar="FOLDER",
        help="keep the large embedded stores there, to ingest them once",
    )
    options = parser.parse_args()
    if unknown := set(options.names) - BENCHMARKS.keys():
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}")
    stores = [options.store] if options.store else list(STORES)
    if "stack" in stores and not all(name in os.environ for name in STACK_SETTINGS):
        advice = "for the stack, first run: scripts/stack up && export $(scripts/stack env)"
        if options.store:
            parser.error(advice)
        print(f"Only the embedded store is measured; {advice}", file=sys.stderr)
        stores.remove("stack")

    with tempfile.TemporaryDirectory(prefix="lore-bench-") as scratch, ExitStack() as cleanups:
        shop = Workshop(Path(scratch), cleanups, options.keep and options.keep.resolve())
        for store in stores:
            shop.on_stack = store == "stack"
            print(f"\n## {STORES[store]}\n")
            print("| Work | Against | Measured | Ratio | Target |\n|---|---|---|---|---|")
            for name in options.names or BENCHMARKS:
                for ratio in import_module(f"bench.{name}").run(shop, options.notes or BENCHMARKS[name]):
                    print(ratio, flush=True)


main()
