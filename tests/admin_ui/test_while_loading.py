from entities.access.loading import Load, holding_back
from tests.support.worlds import note


def test_a_player_waits_for_the_first_sync_and_the_gm_does_not(vault, signed_in):
    vault.sync({"Ada.md": note(type="person")})
    player, editor = signed_in("player"), signed_in("editor")
    with holding_back(Load("w", is_first=False, failure="Plot.md cannot be read.")) as tell:
        held = player.get("/admin/")
        assert held.status_code == 409
        assert "could not be loaded" in held.text and "Plot" not in held.text
        assert editor.get("/admin/").status_code == 200
        tell(None)
        assert player.get("/admin/").status_code == 200


def test_a_newcomer_is_told_that_the_vault_is_on_its_way(signed_in):
    admin = signed_in("admin")
    with holding_back(Load("w", is_first=True, stage="reading: 40%")):
        assert "being loaded (reading: 40%)" in admin.get("/admin/").text
    assert "being loaded" not in admin.get("/admin/").text
