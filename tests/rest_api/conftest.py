import pytest

from tests.support.api import Api
from tests.support.worlds import note


@pytest.fixture
def api(db, settings):
    """The operator, at the server's own machine."""
    settings.LORE_ANONYMOUS_ROLE = "owner"
    settings.LORE_MAX_REQUESTS_PER_SECOND = 10**6
    return Api()


@pytest.fixture
def world(api, vault):
    return vault.sync(
        {
            "People/Ann.md": note(
                "Ann keeps the gate. %%She sold the key.%%",
                born=200,
                died=270,
                aliases="[The Warden]",
                tags="[guard]",
                rank="captain",
                member_of='"[[Watch]] (220-250)"',
                spouse='"[[Bo]]"',
            ),
            "People/Bo.md": note("A baker.", born=205, spouse='"[[Ann]]"', parents='"[[Cy]]"'),
            "People/Cy.md": note(born=170, died=210),
            "Factions/Watch.md": note("The city watch.", members='["[[Ann]]", "[[Bo]]"]'),
            "GM Secrets/Mole.md": note("A spy.", type="Person", member_of='"[[Watch]]"'),
        }
    )
