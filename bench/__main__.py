"""Runs benchmarks, and prints a Markdown table. A benchmark is a module with `run(scratch, notes)`."""

import argparse
import tempfile
from importlib import import_module
from pathlib import Path

EMBEDDED = ["ingesting", "reading", "checking", "writing", "admin_pages"]
ON_THE_STACK = ["graph_stack"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument(
        "names", nargs="*", help=f"default: {' '.join(EMBEDDED)}; also: {' '.join(ON_THE_STACK)}"
    )
    parser.add_argument("--notes", type=int, default=10_000, help="the size of the generated world")
    options = parser.parse_args()
    if unknown := set(options.names) - {*EMBEDDED, *ON_THE_STACK}:
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}")
    print("| Work | Against | Times | Ratio | Target |\n|---|---|---|---|---|")
    for name in options.names or EMBEDDED:
        with tempfile.TemporaryDirectory(prefix="lore-bench-") as scratch:
            for ratio in import_module(f"bench.{name}").run(Path(scratch), options.notes):
                print(ratio, flush=True)


main()
