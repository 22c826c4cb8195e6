"""A small world with a template that uses every part of the query language."""

from tests.support.worlds import note

MISSION = """\
type: Mission
extends: Event
description: A job taken by a thieves' guild.
fields:
  status: {type: choice, choices: [planned, done, botched], required: true}
  payout: {type: integer, min: 0}
  true_client: {type: text, visibility: gm}
  bribe: {type: number, visibility: gm}
  gear: {type: list}
  due: date
  quiet: boolean
  fence: {type: entity, of: Person}
  brief: text
relations:
  COMMISSIONED_BY: {to: Faction, max: 1}
  TARGETS: {to: [Person, Item, Location]}
  BETRAYED_BY: {to: Person, visibility: gm}
logs:
  heat: {level: integer, note: text}
  secret_doubts: {weight: number}
tools:
  - name: missions_for_guild
    description: A guild's missions, best paid first.
    params: {guild: {type: entity, of: Faction}, status: {type: text, required: false}}
    query:
      where: {status: $status}
      related: {COMMISSIONED_BY: $guild}
      order_by: -payout
  - name: guild_heat
    description: Total heat that a guild drew, by year.
    params: {guild: {type: entity, of: Faction}}
    query:
      related: {COMMISSIONED_BY: $guild}
      log: {name: heat, sum: level, by: year}
"""

NOTES = {
    "Moths.md": note(type="faction", allies="Rats"),
    "Rats.md": note(type="faction"),
    "Fenland.md": note(type="region"),
    "Weir.md": note(type="location", location="Fenland"),
    "Mill.md": note(type="location", location="Weir"),
    "Ada.md": note(type="person", born=200, died=255, location="Weir", knows_of="Key Job"),
    "Bo.md": note(type="person", location='["Weir (240-250)", "Moor (251-)"]'),
    "Key Job.md": note(
        type="Mission",
        date=250,
        status="done",
        payout=300,
        true_client="The Duke",
        bribe=0.1,
        gear="[rope, Lamp]",
        due="249-03-01",
        quiet="yes",
        fence="Ada",
        brief="Lift the iron key",
        commissioned_by="Moths",
        targets="Mill",
        betrayed_by="Bo",
        logs="{heat: [{date: 250, level: 3, note: seen}, {date: 250-06-01, level: 1}, {date: 251, level: 2},"
        " {date: 251, level: 40, secret: true}], secret_doubts: [{date: 250, weight: 1}]}",
    ),
    "Bell Job.md": note(
        type="Mission",
        date=252,
        status="Botched",
        payout=1000,
        bribe=0.2,
        gear="[rope]",
        due=253,
        commissioned_by="Moths",
        targets="Bo",
        logs="{heat: [{date: 252, level: 7}]}",
    ),
    "Long Con.md": note(
        type="Mission", start=245, end=260, status="planned", commissioned_by="Rats", targets="Ada"
    ),
    "Dark Job.md": note(
        type="Mission",
        secret="true",
        date=250,
        status="done",
        payout=5,
        commissioned_by="Moths",
        logs="{heat: [{date: 250, level: 100}]}",
    ),
}


def with_tools(**queries):
    """The template with more tools: for each name, its query, or its params and its query."""
    lines = []
    for name, query in queries.items():
        params, query = query if isinstance(query, tuple) else ("{}", query)
        lines.append(f"  - name: {name}\n    params: {params}\n    query: {query}\n")
    return MISSION + "".join(lines)
