import os
from urllib.parse import urlsplit

import pytest
from django.db import connection

from tests.support.processes import Installation
from tests.support.worlds import note


@pytest.fixture
def world(vault):
    return vault.sync(
        {
            "People/Hask.md": note("He keeps the weir.", born=220, eyes="grey", faction="Guild (240-)"),
            "People/Ilse.md": note("She knows [[Hask]].", born=225, spouse="Hask"),
            "Factions/Guild.md": "",
            "Factions/Court.md": "",
        }
    )


@pytest.fixture
def store(transactional_db, tmp_path):
    """The real command, on the kind of database that this run tests."""
    if connection.vendor == "sqlite":
        return Installation(tmp_path).migrated()
    url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{connection.settings_dict['NAME']}")
    return Installation(tmp_path, DATABASE_URL=url.geturl())
