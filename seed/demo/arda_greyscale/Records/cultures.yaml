kind: culture
cultures:
  - name: Plain Folk
    founded: 20 DY
    homelands: [Nethersuds]
    languages: [Understated]
    faiths: [Church of the Second Coat]
    enemies: [Labellers (114 DY to 120 DY)]
    taboos: [Stripes]
    description: They hold that the world was overdressed, and that one can see the shape of it now.

languages:
  - name: Understated
    script: Pencil
    description: It has four hundred words for grey. The strongest oath in it means "bright".

faiths:
  - name: Church of the Second Coat
    founded: 35 DY
    holy_sites: [Mangle Moor]
    tenets: [This is the primer., Do not touch anything.]
