import pytest

from tests.support.worlds import note

TOWN = {"lore.yaml": "calendar: {current: '300'}\n", "Places/Mill.md": note(type="place", status="dead")}


@pytest.mark.parametrize("mark", [{"condition": "Dead"}, {"Status": "deceased"}, {"died": "true"}])
def test_one_marked_dead_is_kept_off_stage_at_the_present(vault, mark):
    people = {
        "People/Ada.md": note(location='"[[Mill]]"', **mark),
        "People/Bram.md": note(location='"[[Mill]]"', condition="dead tired"),
    }
    vault.sync(TOWN | people)
    brief = vault.call("scene_context", location="Mill")["brief"]
    assert [line.split()[0] for line in brief["present"]] == ["Bram"]
    [line] = brief["dead"]
    assert line.startswith("Ada is marked DEAD") and line.endswith("[People/Ada.md:3]")
    assert vault.call("scene_context", location="Mill", characters=["Ada"])["brief"]["characters"] == [line]
    assert line in vault.call("state_at", entity="Ada")["reason"]
    flags = vault.call("check_claims", text="Ada and Bram walk into the Mill.")["flags"]
    assert [(flag["entity"]["name"], flag["problem"]) for flag in flags] == [("Ada", "dead")]

    assert len(vault.call("scene_context", location="Mill", at_time="250")["brief"]["present"]) == 2
    assert vault.call("check_claims", text="Ada waves.", at_time="250")["ok"]


def test_a_dated_death_says_more_than_the_mark(vault):
    vault.sync(TOWN | {"People/Ada.md": note(born=200, died=260, status="dead")})
    assert "marked" not in vault.call("state_at", entity="Ada", at_time="250")["reason"]


def test_a_secret_mark_is_kept_from_players(vault):
    vault.sync(TOWN | {"People/Ada.md": note("## GM Notes\nstatus:: dead\n", location='"[[Mill]]"')})
    assert "SECRET: Ada is marked DEAD" in vault.call("state_at", entity="Ada")["reason"]
    assert "DEAD" not in str(vault.call("scene_context", location="Mill", audience="player"))
    assert vault.call("check_claims", text="Ada waves.", audience="player")["ok"]
