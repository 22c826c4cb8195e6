"""Punctuation that only ends a field is no part of the name in it."""

import pytest

from tests.support.notes import facts, front, read
from tests.support.worlds import note


@pytest.mark.parametrize(
    ("written", "named"),
    [
        ("Cole.", ["Cole"]),
        ("Cole, Bram Holt.", ["Cole", "Bram Holt"]),
        ("Cole (240-250).", ["Cole 240..250"]),
        ("Cole (deceased).", ["Cole"]),
        ('["Cole.", "Bram;"]', ["Cole", "Bram"]),
        ("Henry V.", ["Henry V"]),
        ("Ernest.", ["Ernest"]),
        ("Mr.Ash.", ["Mr.Ash"]),
        *((name, [name]) for name in ("Cole Jr.", "John F.", "S.H.I.E.L.D.", "Acme_Inc.", "Cole Ph.D.")),
        ('"[[Cole.]]"', ["Cole."]),
        *((sentence, []) for sentence in ("Unknown.", "Deceased.", "Lost at sea.")),
    ],
)
def test_a_full_stop_stays_only_where_it_is_the_names_own(written, named):
    assert facts(front(f"faction: {written}")) == [f". MEMBER_OF {name}" for name in named]


@pytest.mark.parametrize("body", ["father:: Cole.", "**Father:** Cole."])
def test_the_same_holds_in_the_body(body):
    assert facts(read(body)) == ["Cole PARENT_OF ."]


def test_it_names_the_person_who_has_a_note(vault):
    vault.sync({"People/Ada.md": note(father="Cole."), "People/Cole.md": note(born=200)})
    assert ("Cole", "PARENT_OF", "Ada") in vault.facts("Cole")
