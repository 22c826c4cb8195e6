"""Python before 3.11.5, such as Debian 12's, misreads `(?:...)*+`: it keeps half of a repeat that failed."""

import re
from importlib import import_module
from pkgutil import walk_packages
from re import _parser

from tests.compatibility.surface import PACKAGES

WHOLE_OR_NOT_AT_ALL = {"ATOMIC_GROUP", "LITERAL", "NOT_LITERAL", "IN", "ANY"}


def is_misread(node):
    match node:
        case (_parser.POSSESSIVE_REPEAT, (_, _, body)):
            return len(body) != 1 or body[0][0].name not in WHOLE_OR_NOT_AT_ALL or is_misread(body)
        case tuple() | list() | _parser.SubPattern():
            return any(map(is_misread, node))
    return False


def patterns_in(value):
    if isinstance(value, re.Pattern):
        yield value
    elif type(value) in (tuple, list, dict):
        for part in value.values() if type(value) is dict else value:
            yield from patterns_in(part)


def test_a_group_that_repeats_possessively_is_atomic():
    assert [is_misread(_parser.parse(f"x|((?{kind}ab?c)*+)")) for kind in ":>"] == [True, False]
    modules = [
        import_module(module.name)
        for name in set(PACKAGES) - {"training"}
        for module in walk_packages(import_module(name).__path__, f"{name}.")
        if not module.name.endswith("__main__")
    ]
    patterns = {one for module in modules for one in patterns_in(vars(module))}
    assert len(patterns) > 100
    assert [one.pattern for one in patterns if is_misread(_parser.parse(one.pattern, one.flags))] == []
