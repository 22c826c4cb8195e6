"""The predicate language."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entities.predicates import PredicateError, PredicateFailure, Relative, Subject, holds, parse_predicate
from timeline import Calendar

CALENDAR = Calendar.from_config(
    {"numbering": "continuous", "eras": [{"id": "old", "from": 1, "until": 279}, {"id": "iron", "from": 280}]}
)
VALUES = {
    "name": "Odo Marsh",
    "born": CALENDAR.parse("280-03-01"),
    "died": CALENDAR.parse("c. 340"),
    "crowned": CALENDAR.parse("300"),
    "level": "12",
    "gold": "1,200.5",
    "alive": "No",
    "status": "Done",
    "birthplace": "Weir",
    "class": "Rogue",
    "tags": ["npc", "spy"],
}
PARENTS = [Relative("ada", "Ada Marsh", "Person", CALENDAR.parse("250")), Relative("bo", "Bo", "Person")]
ODO = Subject(VALUES, {"CHILD_OF": PARENTS, "hub": [Relative(f"p{n}", "P", "Person") for n in range(2000)]})


def answer(text):
    return holds(parse_predicate(text), ODO, CALENDAR)


@pytest.mark.parametrize(
    "text",
    [
        "born is None or born >= 280 or died is not None",
        "born == 280 and not born > 280 and born < 281",
        "born > '280-02-30' and born == 'iron' and born > 'old'",
        "1 <= level < 20 and level == 12 and level > '9'",
        "gold * 2 == 2401 and level / 8 == 1.5 and level // 5 == level % 5 and abs(-level) == 12",
        "status == 'done' and status in ('open', 'DONE') and payout is None and payout == null",
        "not alive and alive == False and alive != true",
        "birth_place == 'Weir' and field('class') == 'rogue'",
        "'spy' in tags and 'sp' not in tags and 'marsh' in name and 'x' not in missing and len(tags) == 2",
        "name.startswith('Odo') and name.lower().endswith(('x', 'marsh'))",
        "(missing or 0) < 1 and (1 if level else 0) == 1",
        "count('CHILD_OF') == 2 and count('SPOUSE_OF') == 0 and not related('SPOUSE_OF')",
        "'Ada Marsh' in related('CHILD_OF') and 'bo' in related('CHILD_OF')",
        "all(p.born is None or p.born + 16 < born for p in related('CHILD_OF'))",
        "any(p.type == 'Person' for p in related('CHILD_OF') if p.born)",
        "all(p.type == 'Person' and p.born is None for p in related('hub'))",
        "50 < died - born < 70 and max(1, level) == 12 and sum([1, level]) == 13",
        "level > 1\n  and level < 20",
    ],
)
def test_what_is_certain(text):
    assert answer(text)
    assert not answer(f"not ({text})")


@pytest.mark.parametrize(
    "text", ["died > 340", "died == 338", "died - born > 60", "crowned > '300-06-01'", "died < 342 and level"]
)
def test_what_hangs_on_an_uncertain_date_holds_either_way(text):
    assert answer(text)
    assert answer(f"not ({text})")


@pytest.mark.parametrize(
    ("text", "position", "words"),
    [
        ("import os", 1, "`import` is not allowed"),
        ("1 and __import__('os')", 7, "not a function"),
        ("name.__class__", 1, "`.__class__` is not allowed"),
        ("level > __debug__", 9, "underscore"),
        ("'é' == 9 ** 9 ** 9", 8, "a power"),
        ("1 << 9999", 1, "this operator"),
        ("  'a' * 999999999", 3, "repeated"),
        ("[1] * 999999999", 1, "repeated"),
        ("cuont('X') > 1", 1, "Did you mean count"),
        ("count(name)", 7, "in quotes"),
        ("(lambda: 1)()", 1, "only functions"),
        ("tags[0]", 1, "indexing"),
        ("f'{name}'", 1, "f-string"),
        ("[1 for a in tags for b in tags]", 1, "one name"),
        ("level = 3", 7, "invalid syntax"),
        ("name == '#'  # it's so\n and tags[0]", 29, "indexing"),
        ("name == '\ud800'", 1, "cannot be read"),
        ("level >", 8, "invalid syntax"),
        ("1e999 > 1", 1, "too large"),
        ("-" * 100 + "1", 42, "nests"),
        ("1 + " * 600 + "1", 2001, "2,000 characters"),
    ],
)
def test_refusals_give_the_position(text, position, words):
    with pytest.raises(PredicateError, match=words) as raised:
        parse_predicate(text)
    assert raised.value.position == position


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("missing > 3", "a value is missing"),
        ("name * 999999999", "'Odo Marsh' is not a number"),
        ("level / 0", "zero"),
        ("born > 'soonish'", "cannot be read as a date"),
        ("born < 'now'", "calendar.current"),
        ("name.born", "not an entity"),
        (" * ".join(["999999999999"] * 9), "too large"),
        ("[[1 for a in related('hub')] for b in related('hub')]", "too many steps"),
    ],
)
def test_failures_on_one_entity(text, words):
    with pytest.raises(PredicateFailure, match=words):
        answer(text)


_WORDS = "born died level name tags missing 0 2.5 None True '280' [] related('CHILD_OF')"
_ATOMS = st.sampled_from(_WORDS.split())
_FORMS = st.sampled_from(
    [
        *(
            f"({{}} {op} {{}})"
            for op in ("+", "-", "*", "/", "//", "%", "<", "==", "in", "is not", "and", "or")
        ),
        *("min({}, {})", "(-{} < abs({}))", "(sum({}) > len({}))", "[{} for level in {}]", "[{}, ({}).born]"),
        *("({}).startswith({})", "(1 if {} else any({}))"),
    ]
)
_EXPRESSIONS = st.recursive(_ATOMS, lambda inner: st.builds(str.format, _FORMS, inner, inner), max_leaves=6)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(_EXPRESSIONS | st.text(max_size=12))
def test_anything_is_answered_refused_or_a_plain_failure(text):
    try:
        assert answer(text) in (True, False)
    except (PredicateError, PredicateFailure) as error:
        assert str(error)
