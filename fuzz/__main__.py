"""Fuzzes one parser, and exits 1 if it crashes or, with --growth, takes more than linear time."""

import argparse
import faulthandler
import os
import signal
import sys
import tempfile
import time
from contextlib import nullcontext
from importlib import import_module
from importlib.util import find_spec
from random import Random

import django

from fuzz.engines import with_atheris, with_hypothesis
from fuzz.growth import STEP, probe
from fuzz.target import Target

_PARSERS = ["timeline", "seed", "entities", "templates_engine"]
# A run that is this many CPU seconds past its time has hung.
_PATIENCE = 60


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("target", help="dates, notes, predicates, templates, queries or terms")
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time")
    parser.add_argument("--seed", type=int, default=int(time.time()))
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--hypothesis", action="store_true", help="even if atheris is installed")
    how.add_argument(
        "--growth",
        type=int,
        nargs="?",
        const=4000,
        metavar="N",
        help=f"compare CPU time on texts of N and {STEP}N characters",
    )
    options = parser.parse_args()
    guided = not (options.growth or options.hypothesis) and find_spec("atheris")
    with import_module("atheris").instrument_imports(include=_PARSERS) if guided else nullcontext():
        _set_up_django()
        from fuzz.targets import TARGETS
    if options.target not in TARGETS:
        parser.error(f"the target must be one of {', '.join(TARGETS)}")
    print(f"--seed {options.seed}", flush=True)
    _end_if_hung(options.seconds + _PATIENCE)
    target, until = TARGETS[options.target], time.process_time() + options.seconds
    if options.growth:
        _report_growth(target, until, options.seed, options.growth)
    else:
        (with_atheris if guided else with_hypothesis)(target, until, options.seed)


def _end_if_hung(cpu_seconds: float) -> None:
    """It shows where, even inside a regular expression. Windows has no such timer."""
    if sys.platform != "win32":
        faulthandler.register(signal.SIGPROF, chain=True)
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)


def _set_up_django() -> None:
    """Templates' readers import models. No store is opened, but the settings make a folder for one."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DJANGO_SETTINGS_MODULE="loresite.settings", LORE_HOME=home)
        django.setup()


def _report_growth(target: Target, until: float, seed: int, characters: int) -> None:
    suspects = 0
    for count, growth in enumerate(probe(target, Random(seed), characters), 1):
        if growth.is_suspect:
            suspects += 1
            print(f"{growth.small:.4f} s, then {growth.large:.4f} s: {growth.shape!a}", flush=True)
        if time.process_time() > until:
            print(f"{suspects} of {count:,} shapes grew faster than their text.")
            sys.exit(1 if suspects else 0)


main()
