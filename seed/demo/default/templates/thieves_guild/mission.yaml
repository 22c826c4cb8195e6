# A kind of event: missions turn up in timeline and events_during like any other.
type: Mission
extends: Event
description: A job taken by a thieves' guild.

fields:
  status: {type: choice, choices: [planned, done, botched], required: true}
  payout: {type: integer, min: 0, description: In crowns.}
  true_client: {type: text, visibility: gm}

relations:
  COMMISSIONED_BY: {to: Faction, max: 1}
  TARGETS: {to: [Person, Item, Location]}

logs:
  heat: {level: integer, note: text}

rules:
  - id: done_missions_pay
    predicate: status != 'done' or payout is not None
    severity: warn
    description: A mission that is done has a payout, if only of 0.

tools:
  - name: missions_for_guild
    description: A guild's missions, best paid first.
    params:
      guild: {type: entity, of: Faction}
      status: {type: text, required: false}
    query:
      where: {status: $status}
      related: {COMMISSIONED_BY: $guild}
      order_by: -payout

  - name: guild_heat
    description: Total heat that a guild drew, by year.
    params:
      guild: {type: entity, of: Faction}
    query:
      related: {COMMISSIONED_BY: $guild}
      log: {name: heat, sum: level, by: year}
