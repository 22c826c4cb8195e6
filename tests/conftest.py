import os
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def corpus():
    """Other people's public data, which is read in place and never committed."""
    folder = Path(os.environ.get("LORE_CORPUS", CHECKOUT.parent / "shared" / "corpus"))
    if not folder.is_dir():
        pytest.skip("the public corpus is absent; set LORE_CORPUS to its folder")
    return folder
