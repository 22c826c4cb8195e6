"""The product's settings, with a home of their own so that no test can touch a user's store."""

import atexit
import os
import shutil
import tempfile

os.environ["LORE_HOME"] = tempfile.mkdtemp(prefix="lore-tests-")
atexit.register(shutil.rmtree, os.environ["LORE_HOME"], ignore_errors=True)

from loresite.settings import *  # noqa: E402, F403
