kind: family_tree
people:
  - name: Nan Tolliver
    gender: female
    titles: [Keeper of the Mitten (12 DY to 88 DY)]
    marriages:
      - spouse: {name: Wystan Gault, gender: male, species: human, born: 9 BR, died: 27 DY}
        from: 16 DY
        until: 27 DY
      - spouse: {name: Obed Larch, gender: male, species: human, born: 2 DY, died: 70 DY}
        from: 30 DY
        until: 70 DY
        children:
          - name: Tam Tolliver
            gender: male
            species: human
            born: 33 DY
            died: 113 DY
            titles: [Keeper of the Mitten (88 DY to 113 DY)]
            description: He kept the mitten for twenty-five years with his eyes shut, to be fair.
            children:
              - name: Ketta Tolliver
                gender: female
                species: human
                born: 84 DY
                died: 36 ME
                titles: [Keeper of the Mitten (113 DY to 36 ME)]
                rules: Pegleigh (1 ME to 36 ME)
                description: She ended the war by threatening to wash it.
                adopted_children:
                  - name: Pernel Quoit
                    from: 9 ME
                    gender: female
                    born: c. 7 ME
                    titles: [Keeper of the Mitten (36 ME-)]
