# A type that is mostly dates, rules and secrets.
type: Prophecy
description: Something foretold, and whether it came about.

fields:
  wording: {type: text, required: true}
  prophet: {type: entity, of: [Person, Deity, Creature]}
  spoken: {type: date}
  due: {type: date, description: When it is to have come about.}
  fulfilled: {type: boolean, required: true}
  true_meaning: {type: text, visibility: gm}

relations:
  CONCERNS: {}
  FULFILLED_BY: {to: Event}

rules:
  - id: prophecies_look_forward
    predicate: spoken is None or due is None or due >= spoken
    severity: error
    description: A prophecy cannot fall due before it is spoken.

tools:
  - name: open_prophecies
    description: The prophecies that have yet to come about, soonest due first.
    query:
      where: {fulfilled: false}
      order_by: due

  - name: prophecies_about
    description: What has been foretold of someone or something.
    params:
      subject: {type: entity}
    query:
      related: {CONCERNS: $subject}
      order_by: spoken
