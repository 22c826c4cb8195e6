"""The query language, through the tools that declare it. These run on whichever backend is configured."""

import pytest

from entities.worlds import find_world
from lore_base.errors import Forbidden, Invalid
from templates_engine.errors import TemplateError
from templates_engine.saved_templates import check_template
from tests.support.guild import MISSION, NOTES, with_tools
from tests.support.worlds import note

KEY, BELL, CON, DARK = "Key Job", "Bell Job", "Long Con", "Dark Job"


@pytest.fixture
def declare(vault):
    def sync(files=None, **queries):
        vault.sync({**NOTES, "templates/mission.yaml": with_tools(**queries), **(files or {})})
        assert not [one for one in vault.outcome.as_json()["problems"] if one["severity"] == "error"]
        return vault.call

    return sync


def names(result):
    return [entity["name"] for entity in result["entities"]]


def totals(result, function, label):
    return [(*group.get("by", {}).values(), group[function][label]) for group in result["groups"]]


def test_the_example_of_the_manual(declare):
    call = declare()
    assert names(call("missions_for_guild", guild="moths")) == [BELL, KEY, DARK]
    assert names(call("missions_for_guild", guild="Moths", status="DONE", audience="player")) == [KEY]
    heat = call("guild_heat", guild="Moths")
    assert heat["groups"][0] == {"by": {"year": "250"}, "count": 3, "sum": {"level": 104}}
    assert totals(heat, "sum", "level") == [("250", 104), ("251", 42), ("252", 7)]
    for_players = call("guild_heat", guild="Moths", audience="player")
    assert totals(for_players, "sum", "level") == [("250", 4), ("251", 2), ("252", 7)]
    assert totals(call("guild_heat", guild="Moths", at_time="251"), "sum", "level")[-1] == ("251", 42)
    with pytest.raises(Invalid, match="status: this must be one of planned, done, botched"):
        call("missions_for_guild", guild="Moths", status="won")
    with pytest.raises(Invalid, match="guild: Ada is of type Person"):
        call("missions_for_guild", guild="Ada")


CASES = {
    "{where: {payout: {min: 300}}}": [BELL, KEY],
    "{where: {payout: {above: 5, below: 1000}}}": [KEY],
    "{where: {payout: {max: 299.5}}}": [DARK],
    "{where: {payout: {exists: false}}}": [CON],
    "{where: {status: [planned, botched]}}": [BELL, CON],
    "{where: {status: {in: [planned]}}}": [CON],
    "{where: {status: {not: done}}}": [BELL, CON],
    "{where: {gear: {contains: lamp}}}": [KEY],
    "{where: {gear: {contains: lam}}}": [],
    "{where: {brief: {contains: IRON}}}": [KEY],
    "{where: {name: {contains: job}, quiet: true}}": [KEY],
    "{where: {due: 249}}": [KEY],
    "{where: {due: {after: 249}}}": [BELL],
    "{where: {start: {max: 250}, end: {min: 251}}}": [CON],
    "{where: {fence: Ada}}": [KEY],
    "{where: {fence: Nobody}}": [],
    "{related: {TARGETS/LOCATED_IN: Weir}}": [BELL, KEY, CON],
    "{related: {TARGETS/LOCATED_IN: Fenland}}": [],
    "{related: {TARGETS/LOCATED_IN+: Fenland}}": [BELL, KEY, CON],
    "{related: {TARGETS/LOCATED_IN+: Mill}}": [],
    "{related: {TARGETS/LOCATED_IN*: Mill}}": [KEY],
    "{related: {TARGETS/LOCATED_IN: Weir}, at_time: 252}": [CON],
    "{related: {TARGETS/LOCATED_IN: Weir}, at_time: 258}": [],
    "{related: {^KNOWS_OF: Ada}}": [KEY],
    "{related: {KNOWN_TO: Ada}}": [KEY],
    "{related: {COMMISSIONED_BY/ALLIED_WITH: Moths}}": [CON],
    "{related: {COMMISSIONED_BY/ALLIED_WITH+: Rats}}": [BELL, DARK, KEY, CON],
    "{related: {COMMISSIONED_BY: Moths, TARGETS: [Bo, Ada]}}": [BELL],
    "{related: {COMMISSIONED_BY: {not: Moths}}}": [CON],
    "{related: {TARGETS: {type: Person}}}": [BELL, CON],
    "{related: {TARGETS: {exists: false}}}": [DARK],
    "{order_by: payout}": [DARK, KEY, BELL, CON],
    "{order_by: [-status, -payout]}": [BELL, KEY, DARK, CON],
    "{order_by: [-COMMISSIONED_BY, -start], limit: 2}": [CON, BELL],
}


def test_filters_paths_and_orders(declare):
    call = declare(**{f"q{at}": query for at, query in enumerate(CASES)})
    assert {query: names(call(f"q{at}")) for at, query in enumerate(CASES)} == CASES


def test_parameters(declare):
    params = "{least: {type: integer, default: 100}, most: {type: integer, required: false}, when: date}"
    call = declare(
        paid=(params, "{where: {payout: {min: $least, max: $most}}, at_time: $when}"),
        among=("{states: {type: list, required: false}}", "{where: {status: {in: $states}}}"),
    )
    assert names(call("paid", when="250")) == [KEY]
    assert names(call("paid", when="250", least=0, most=5)) == [DARK]
    assert names(call("among", states=["planned", "botched"])) == [BELL, CON]
    assert names(call("among", states="planned")) == [CON]
    assert len(names(call("among", states=[]))) == 4


def test_aggregates(declare):
    call = declare(
        whole="{aggregate: {sum: [payout, bribe], avg: payout, min: due, max: payout}}",
        none="{where: {payout: 7}, aggregate: {sum: payout, avg: payout}}",
        by_guild="{aggregate: {sum: payout, by: COMMISSIONED_BY}, order_by: sum}",
        by_gear="{aggregate: {by: gear}, order_by: -count}",
        by_due="{aggregate: {max: payout, by: [status, year of due]}}",
        hottest="{log: {name: heat, where: {level: {max: 9}}, max: level, by: entity}, order_by: -max}",
    )
    assert call("whole")["groups"] == [
        {
            "count": 4,
            "sum": {"payout": 1305, "bribe": 0.3},
            "min": {"due": "249-03-01"},
            "max": {"payout": 1000},
            "avg": {"payout": 435},
        }
    ]
    assert call("none")["groups"] == [{"count": 0, "sum": {"payout": 0}, "avg": {"payout": None}}]
    assert totals(call("by_guild"), "sum", "payout") == [("Rats", 0), ("Moths", 1305)]
    counted = [(group["by"]["gear"], group["count"]) for group in call("by_gear")["groups"]]
    assert counted == [("rope", 2), (None, 2), ("Lamp", 1)]
    assert totals(call("by_due"), "max", "payout") == [
        ("planned", None, None),
        ("done", "249", 300),
        ("done", None, 5),
        ("botched", "253", 1000),
    ]
    assert totals(call("hottest"), "max", "level") == [(BELL, 7), (KEY, 3)]


def test_years_and_eras_are_those_of_the_calendar(vault):
    entries = "[{date: 2nd age 900, level: 1}, {date: 3rd age 5, level: 2}, {date: 3rd age 900, level: 4}]"
    vault.sync(
        {
            "templates/mission.yaml": with_tools(
                eras="{log: {name: heat, sum: level, by: era}}",
                years="{log: {name: heat, sum: level, by: year}}",
            ),
            "Job.md": note(type="Mission", status="done", logs=f"{{heat: {entries}}}"),
        }
    )
    assert totals(vault.call("eras"), "sum", "level") == [("2nd_age", 1), ("3rd_age", 6)]
    years = [year for year, _ in totals(vault.call("years"), "sum", "level")]
    assert years == ["2nd_age.year_900", "3rd_age.year_5", "3rd_age.year_900"]


def test_log_entries_in_order_with_what_could_not_be_read(declare):
    odd = note(type="Mission", status="done", logs="{heat: [{date: 240, level: high, levle: 1}]}")
    call = declare(
        {"Odd.md": odd}, entries="{log: heat, where: {status: done}}", lost="{select: TARGETS/LIVES_IN}"
    )
    result = call("entries", audience="player")
    assert [(entry["entity"], entry["date"], entry["values"]) for entry in result["entries"]] == [
        ("Odd", "240", {}),
        (KEY, "250", {"level": 3, "note": "seen"}),
        (KEY, "250-06-01", {"level": 1}),
        (KEY, "251", {"level": 2}),
    ]
    assert "Odd.md:4: in the log heat of Odd, level must be a whole number" in result["warnings"][0]
    assert "'levle' is no column" in result["warnings"][1]
    assert call("lost")["warnings"] == ["This world has no relation LIVES_IN."]


def test_pages_join_up(declare):
    call = declare(ordered="{order_by: -payout}", grouped="{aggregate: {by: name}}", entries="{log: heat}")
    for tool in ("list_mission", "ordered", "grouped", "entries"):
        whole = call(tool)
        [key] = whole.keys() & {"entities", "groups", "entries"}
        pages = [call(tool, limit=1)]
        while pages[-1]["next_cursor"]:
            pages.append(call(tool, limit=1, cursor=pages[-1]["next_cursor"]))
        assert [item for page in pages for item in page[key]] == whole[key]
        assert len(pages) >= 4


def test_at_time_agrees_with_list_entities(declare):
    call = declare({"Undated.md": note(type="Mission", status="done")})
    for year in ("244", "250", "252"):
        ours, core = call("list_mission", at_time=year), call("list_entities", type="Mission", at_time=year)
        assert [(e["id"], e["exists"]) for e in ours["entities"]] == [
            (e["id"], e["exists"]) for e in core["entities"]
        ]


def test_a_preview_for_players_tests_no_secret(declare):
    call = declare(bribed="{aggregate: {sum: bribe}}", betrayed="{related: {BETRAYED_BY: Bo}}")
    assert names(call("betrayed")) == names(call("list_mission", true_client="the duke")) == [KEY]
    for tool, arguments in [
        ("bribed", {}),
        ("betrayed", {}),
        ("list_mission", {"true_client": "The Duke"}),
        ("list_mission", {"order_by": "bribe"}),
        ("get_mission", {"entity": KEY, "log": "secret_doubts"}),
    ]:
        with pytest.raises(Forbidden):
            call(tool, audience="player", **arguments)


HOSTILE = [
    "x' OR '1'='1",
    "`}) DETACH DELETE s //",
    '"; DROP TABLE fact; --',
    "%s %(a)s $world {0}",
    "%",
    "\\",
]


def test_hostile_names_and_values_are_only_data(vault):
    template = """type: Select
fields: {"drop table": text}
relations: {"MATCH n DETACH DELETE n": Person}
logs: {union_all: {"order by": text}}
tools:
  - name: find
    params: {world: text, stamp: {type: entity, required: false}}
    query: {where: {drop table: $world}, related: {MATCH n DETACH DELETE n: $stamp}}
"""
    vault.sync({"templates/select.yaml": template})
    for at, text in enumerate(HOSTILE):
        vault.call("add_entity", name=f"P{text}", type="Person")
        vault.call("add_select", name=f"S{at}", drop_table=text, match_n_detach_delete_n=f"P{text}")
        vault.call("log_select_union_all", entity=f"S{at}", date="1", order_by=text)
    for at, text in enumerate(HOSTILE):
        assert names(vault.call("find", world=text)) == [f"S{at}"]
        assert names(vault.call("find", world=text, stamp=f"P{text}")) == [f"S{at}"]
        [entry] = vault.call("get_select", entity=f"S{at}", log="union_all")["entries"]
        assert entry["values"] == {"order by": text}
    for text in HOSTILE:
        for place in ("drop table", "MATCH n DETACH DELETE n"):
            with pytest.raises(TemplateError):
                check_template(template.replace(f'"{place}"', "'{}'".format(text.replace("'", "''"))))


MISTAKES = {
    "{wher: {}}": "Did you mean where?",
    "{where: {payuot: 3}}": "Did you mean payout?",
    "{where: {payout: lots}}": "must be a number",
    "{where: {payout: $least}}": "no parameter 'least'",
    "{where: {payout: {about: 3}}}": "no test 'about'",
    "{where: {payout: {min: [1, 2]}}}": "one value",
    "{where: {payout: }}": "one value",
    "{where: {payout: [[1], [2]]}}": "plain text",
    "{where: {status: won}}": "must be one of planned",
    "{where: {status: {min: done}}}": "for numbers and dates",
    "{where: {payout: {contains: 3}}}": "for text and lists",
    "{where: [status]}": "must be a mapping",
    "{related: {COMISSIONED_BY: Moths}}": "Did you mean COMMISSIONED_BY?",
    "{related: {TARGETS//X: Moths}}": "is not a path",
    "{related: {TARGETS: {type: Persn}}}": "Did you mean Person?",
    "{order_by: -pay}": "no field 'pay'",
    "{limit: 0}": "1 or more",
    "{limit: 1001}": "up to 1,000",
    "{select: }": "names nothing",
    "{log: cold}": "no log 'cold'",
    "{log: {name: heat, sum: note}}": "needs numbers",
    "{aggregate: {by: year of payout}}": "is no date",
    "{aggregate: {count: true}, order_by: payout}": "Use: count",
    "{aggregate: {count: true}, select: payout}": "no rows",
    ("{a: text}", "{}"): "never uses the parameter a",
    ("{a: boolean}", "{where: {payout: $a}}"): "of type boolean",
    ("{limit: integer}", "{where: {payout: $limit}}"): "means something to every tool",
    ("{a: {type: entity, of: Gild}}", "{related: {TARGETS: $a}}"): "no type 'Gild'",
    ("{a: {type: integer, default: x}}", "{where: {payout: $a}}"): "must be a number",
}


def test_a_mistake_is_refused_with_its_file_line_and_cause(vault):
    vault.sync({"Ada.md": ""})
    world = find_world("w")
    query_line = MISSION.count("\n") + 3
    for query, cause in MISTAKES.items():
        with pytest.raises(TemplateError) as refusal:
            check_template(with_tools(bad=query), world, "mission.yaml")
        lines = (query_line - 1, query_line) if isinstance(query, tuple) else (query_line,)
        assert (refusal.value.path, refusal.value.line in lines) == ("mission.yaml", True), query
        assert cause in refusal.value.message, query


@pytest.mark.parametrize("column", ["date: text", "who: entity", "bribe: {type: number, visibility: gm}"])
def test_a_column_that_an_entry_cannot_hold_is_refused(db, column):
    with pytest.raises(TemplateError, match=r"^template:4: "):
        check_template(f"type: Route\nlogs:\n  prices:\n    {column}\n")
