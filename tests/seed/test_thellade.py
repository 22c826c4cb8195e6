"""Someone else's working vault, with no configuration and with the one that `lore init` drafts."""

import io

import pytest
from django.core.management import call_command

from tests.support.worlds import Vault

pytestmark = pytest.mark.slow


def test_the_known_answers_hold(db, corpus, tmp_path):
    world = Vault(corpus / "thellade").sync()
    assert world.outcome.files == 1358
    for fact in [
        ("Kraya Feldrum", "MEMBER_OF", "The Ashen Vanguard"),
        ("Lenna Yelris", "RULES", "The Cursed Blades"),
        ("Ashglade", "LOCATED_IN", "Jambito Isles"),
        ("The Cursed Blades", "ENEMY_OF", "The Ashen Vanguard"),
    ]:
        assert world.verdict(*fact, "200 PR") == "yes", fact
    lives = [
        ("The Cursed Blades", "100 PR"),
        ("The Cursed Blades", "50 PR"),
        ("Boba", "-100 PR"),
        ("Boba", "-200 PR"),
    ]
    assert [world.call("state_at", entity=e, at_time=t)["exists"] for e, t in lives] == [
        "yes",
        "no",
        "yes",
        "no",
    ]
    assert world.call("entity_context", entity="King Vanthelion")["entity"]["name"] == "Roderic Vanthelion"
    assert not [fact for fact in world.facts("Boba") if fact[:2] == ("Boba", "MEMBER_OF")]

    draft = io.StringIO()
    call_command("init", corpus / "thellade", stdout=draft)
    (tmp_path / "lore.yaml").write_text(draft.getvalue(), encoding="utf-8")
    world.sync(config_file=tmp_path / "lore.yaml")
    days = ("7 Nightveil -128 PR", "9 Nightveil -128 PR")
    assert [world.call("state_at", entity="Boba", at_time=day)["exists"] for day in days] == ["no", "yes"]
