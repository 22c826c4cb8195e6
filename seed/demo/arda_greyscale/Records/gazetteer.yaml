kind: gazetteer
regions:
  - name: Overwring
    description: The high country, and the first to dry. It shrank a little, and the old maps are loose on it.
    places:
      - name: Pegleigh
        type: town
        founded: 210 BR
        population: [3000 (1 DY to 120 DY), 5200 (1 ME-)]
        description: The capital, built around the queue for the [[Last Mitten]].
      - name: Lye
        type: river
        routes: [The Sump]
        description: Its pebbles are so clean that they squeak.

  - name: Nethersuds
    borders: [Overwring]
    description: The low country, where the foam has not yet gone down. Villages are found by shouting.
    places:
      - name: The Sump
        type: sea
        description: Every sunset, parrot and jam that there ever was, to a depth of ninety fathoms.
      - name: Dolly Stairs
        founded: 5 ME
        description: A harbour whose fishermen are brown to the elbow and insufferable about it.

places:
  - name: Mangle Moor
    located_in: [Overwring (until 120 DY), Nethersuds (1 ME-)]
    description: Very flat. It was ceded at the peace, rolled up, and delivered.

planes:
  - name: Airing Cupboard
    secret: true
    portals: [The Sump]
    description: Warm, dark and slatted. Other worlds are stacked here, folded.
