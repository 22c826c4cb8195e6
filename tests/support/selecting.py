"""Off the stack, skips the tests that need it. On it, leaves out those that would only repeat a round."""

import os
from pathlib import Path

import pytest

_DATABASE_FIXTURES = {"db", "transactional_db"}
_FOR_EVERY_STORE = ("stack", "every_store")
# The tests of answers, of secrecy and of edits: what a wrong projection or a wrong Cypher query would break.
_OF_THE_GRAPH = ("access", "graph", "test_cases.py", "tools", "writes")
_TESTS = Path(__file__).parent.parent


def pytest_addoption(parser):
    parser.addoption("--of-the-graph", action="store_true", help="only the tests that Neo4j can affect most")


def pytest_collection_modifyitems(config, items):
    if os.environ.get("LORE_TEST_STACK") == "1":
        wanted = is_of_the_graph if config.getoption("of_the_graph") else uses_a_service
        config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
        items[:] = filter(wanted, items)
        return
    for item in items:
        if item.get_closest_marker("stack"):
            item.add_marker(pytest.mark.skip("needs the stack; run `scripts/test --stack`"))


def uses_a_service(item):
    markers = ("django_db", *_FOR_EVERY_STORE)
    return bool(_DATABASE_FIXTURES & set(item.fixturenames)) or any(map(item.get_closest_marker, markers))


def is_of_the_graph(item):
    if "neo4j" in item.fixturenames or any(map(item.get_closest_marker, _FOR_EVERY_STORE)):
        return True
    return uses_a_service(item) and item.path.relative_to(_TESTS).parts[0] in _OF_THE_GRAPH
