# A player learns nothing of the cult, by any way in.
files:
  People/Abbot.md: |
    ---
    faction: "[[Temple]]"
    allies: ["[[Moth Cult]]"]
    ---
    The abbot keeps bees. %% He poisons the honey. %%

    > [!gm] Hidden
    > He answers to [[Moth Cult]].

    ## GM Notes
    His true name is Sarrow.
  Factions/Temple.md: A quiet house.
  Factions/Moth Cult.md: "---\nsecret: true\n---\nThey meet below the hives.\n"
checks:
  - {tool: entity_context, args: {entity: Abbot}, contains: Moth Cult}
  - {tool: entity_context, args: {entity: Abbot, audience: player}, contains: Temple, absent: Moth}
  - {tool: lookup, args: {query: Moth, audience: player}, absent: Moth Cult}
  - {tool: entity_context, args: {entity: Moth Cul, audience: player}, error: "", absent: Moth Cult}
  - {tool: search_lore, args: {query: honey}, contains: poisons}
  - {tool: search_lore, args: {query: abbot bees honey, audience: player}, contains: keeps bees, absent: poisons}
  - {tool: lore_about, args: {entity: Abbot}, contains: Sarrow}
  - {tool: lore_about, args: {entity: Abbot, audience: player}, contains: keeps bees, absent: Sarrow}
  - {tool: suggest_hooks, args: {entity: Abbot, audience: player}, absent: Moth}
