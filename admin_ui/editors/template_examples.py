"""Templates to start from."""

from importlib.resources import files

STARTER = """\
type: Ship
description: A vessel with a name of its own.

# Types of field: text, integer, number, boolean,
# choice, date, entity and list.
fields:
  rig: {type: choice, choices: [sloop, brig, galleon]}
  crew: {type: integer, min: 0}
  true_cargo: {type: text, visibility: gm}

relations:
  HOME_PORT: {to: Location, max: 1}

tools:
  - name: ships_by_rig
    description: The ships of one rig, smallest crew first.
    params:
      rig: {type: choice, choices: [sloop, brig, galleon]}
    query:
      where: {rig: $rig}
      order_by: crew
"""
_FROM_DEMO = {
    "Prophecy": "prophecy.yaml",
    "Trade route": "trade_route.yaml",
    "Mission": "thieves_guild/mission.yaml",
}
EXAMPLES = ("Ship", *_FROM_DEMO)


def example_text(name: str) -> str:
    if name not in _FROM_DEMO:
        return STARTER
    return files("seed.demo").joinpath(f"default/templates/{_FROM_DEMO[name]}").read_text(encoding="utf-8")
