"""The product's settings, cut off from the developer's own so that no test can touch a real store."""

import atexit
import os
import shutil
import tempfile

ON_THE_STACK = os.environ.get("LORE_TEST_STACK") == "1"
_FOR_TESTS = ("LORE_CORPUS", "LORE_CASES", "LORE_STACK_", "LORE_TEST_")
_SERVICES = ("DATABASE_URL", "LORE_GRAPH_BACKEND", "LORE_NEO4J_URI") if ON_THE_STACK else ()

# REDIS_URL always goes, so that no test waits for a worker. A test that starts one finds it by another name.
if ON_THE_STACK and "REDIS_URL" in os.environ:
    os.environ["LORE_TEST_REDIS_URL"] = os.environ["REDIS_URL"]
for _name in list(os.environ):
    if _name.startswith(("LORE_", "DATABASE_URL", "REDIS_URL")) and not _name.startswith(
        _FOR_TESTS + _SERVICES
    ):
        del os.environ[_name]

os.environ["LORE_HOME"] = tempfile.mkdtemp(prefix="lore-tests-")
os.environ["LORE_EMBEDDING_MODEL"] = "off"
atexit.register(shutil.rmtree, os.environ["LORE_HOME"], ignore_errors=True)

from loresite.settings import *  # noqa: E402, F403
from loresite.settings import DATABASE_URL, DATABASES  # noqa: E402

# Several runs may share one server. And pytest-django takes only Django's own backend for SQLite.
DATABASES["default"]["TEST"] = {"NAME": f"test_lore_{os.getpid()}" if DATABASE_URL else ":memory:"}
