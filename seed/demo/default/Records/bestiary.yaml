kind: bestiary
creatures:
  - name: Hush Ox
    max_age: 30
    adult_at: 3
    diet: Hay, soaked so that it does not rustle

  - name: Quickwater Duck
    max_age: 4
    adult_at: 1
    habitats: [Quickwater]
    preys_on: [Rent Moth]
    description: >-
      It drinks from the gutters of [[Quickwater]] and is a good deal heavier than it looks. It rises in
      warm weather, and the town reads the temperature off it.
    variants:
      - name: Looking Drake
        description: So well silvered that it is courted by other drakes, who have never seen anyone so handsome.
