# A type that extends nothing, and whose point is its log.
type: TradeRoute
description: A way by which goods go between places, and what they fetch at the far end.

fields:
  carried_by: {type: choice, choices: [cart, barge, porter], required: true}
  days: {type: number, min: 0, description: "For one journey, one way."}
  goods: {type: list, items: text}
  contraband: {type: list, items: text, visibility: gm}

relations:
  STARTS_AT: {to: Location, max: 1, required: true}
  ENDS_AT: {to: Location, max: 1, required: true}
  RUN_BY: {to: [Faction, Culture], max: 1}

logs:
  prices:
    good: {type: text, required: true}
    price: {type: number, min: 0, required: true, description: In crowns a load.}

tools:
  - name: routes_from
    description: The trade routes that start in a place, or anywhere within it, shortest first.
    params:
      place: {type: entity}
    query:
      related: {STARTS_AT/LOCATED_IN*/PART_OF*: $place}
      order_by: days

  - name: price_history
    description: What a good fetched over all routes, year by year.
    params:
      good: {type: text}
    query:
      log: {name: prices, where: {good: $good}, avg: price, by: year}
