"""On the stack, a test that uses no service would only repeat its embedded run."""

import os

_DATABASE_FIXTURES = {"db", "transactional_db"}
_MARKERS = ("django_db", "stack", "every_store")


def pytest_collection_modifyitems(config, items):
    if os.environ.get("LORE_TEST_STACK") == "1":
        config.hook.pytest_deselected(items=[item for item in items if not uses_a_service(item)])
        items[:] = filter(uses_a_service, items)


def uses_a_service(item):
    return bool(_DATABASE_FIXTURES & set(item.fixturenames)) or any(map(item.get_closest_marker, _MARKERS))
