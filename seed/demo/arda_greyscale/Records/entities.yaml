kind: entities
entities:
  - name: Last Mitten
    type: Item
    location: Pegleigh
    owner:
      - Nan Tolliver (1 BR to 88 DY)
      - Tam Tolliver (88 DY to 113 DY)
      - Ketta Tolliver (113 DY to 36 ME)
      - Pernel Quoit (36 ME-)
    description: |
      A child's left mitten, red. Those who have had their minute describe it as loud, warm, or like being told off.

      %% The right one is in the Airing Cupboard, where it has turned everything slightly pink. %%

  - name: Labellers
    type: Faction
    founded: 2 DY
    founder: Ambrose Fenk
    leader: Ambrose Fenk (2 DY to 44 DY)
    hq: Pegleigh
    description: They keep the tickets legible, and prosecute anyone who calls grass anything but orange.
