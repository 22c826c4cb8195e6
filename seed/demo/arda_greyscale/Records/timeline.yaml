kind: timeline
events:
  - name: The Rinse
    led_to: [Great Ticketing, Finding of the Mitten]

  - name: Great Ticketing
    from: 2 DY
    until: 61 DY
    location: Overwring
    participants: [Labellers, Ambrose Fenk (2 DY to 44 DY)]
    description: Nine million tickets were tied on. The sky's is on a pole.

  - name: Finding of the Mitten
    date: 9 Fold 12 DY
    location: Pegleigh
    participants: [Nan Tolliver]
    description: It was at the bottom of the bed. The neighbours thought that the house was on fire, in some new way.

  - name: War of the Long Look
    date: 114 DY to 120 DY
    location: Overwring
    caused_by: Finding of the Mitten
    participants: [Labellers, Plain Folk]
    description: >-
      The [[Labellers]] held that looking at the mitten wore it out, and the [[Plain Folk]] that it was
      indecent anyway. Agreeing that nobody should see it, they fought for six years over why.
    events:
      - name: Battle of Which Side
        date: 20 Peg 117 DY
        location: Mangle Moor
        outcome: Both armies wore grey, and each is believed to have won.

  - name: Treaty of One Minute
    date: 1 Soak 1 ME
    location: Pegleigh
    caused_by: War of the Long Look
    participants: [Labellers, Plain Folk, Ketta Tolliver]
    description: Everyone may see the mitten once, for a minute, at a time of their choosing. Many die saving it.

  - name: First Yellow
    date: 3 Scrub 33 ME
    location: Dolly Stairs
    participants: [Pernel Quoit]
    description: According to the nearest ticket it is called purple.
