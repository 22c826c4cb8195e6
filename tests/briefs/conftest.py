import pytest

from tests.support.worlds import note

FILES = {
    "lore.yaml": "calendar: {current: '300'}\n",
    "People/Ada.md": note(
        "Ada will drown at the weir.\n\n## GM Notes\nfaction:: [[Moths]]\n",
        born=200,
        died=280,
        mother='"[[Mab]]"',
        faction='"[[Guild]] (220-240)"',
        location='"[[Mill]] (200-260)"',
        spouse='"[[Bram]] (225-270)"',
        knows_of='"[[Key]] (from 235)"',
    ),
    "People/Mab.md": note(born=170, died=230, knows_of='["[[Old Song]]", "[[New Song]] (from 232)"]'),
    "People/Sib.md": note(born=203, mother='"[[Mab]]"', faction='"[[Watch]] (from 228)"'),
    "People/Bram.md": note(
        "Bram bakes.\n\n%% enemies:: [[Ada]] %%\n\n%% allies:: [[Vex]] %%\n",
        born=198,
        died=275,
        faction='"[[Guild]]"',
        location='"[[Weir]]"',
    ),
    "People/Cub.md": note(born=255, mother='"[[Ada]]"'),
    "People/Vex.md": note(born=190, faction='"[[Watch]]"', location='"[[Loft]]"', mentor='"[[Old Tom]]"'),
    "People/Rook.md": note("%% died:: 233 %%", born=190, faction='"[[Guild]]"'),
    "Factions/Guild.md": note(enemies='"[[Watch]] (from 230)"', allies='"[[Temple]] (from 245)"'),
    "Factions/Watch.md": "They watch.",
    "Factions/Temple.md": "They pray.",
    "Factions/Moths.md": note(secret="true", leader='"[[Vex]]"'),
    "Places/Fen.md": note(ruler='"[[Bram]] (from 226)"'),
    "Places/Mill.md": note("The mill leans over the race.", founded=150, location='"[[Fen]]"'),
    "Places/Loft.md": note(location='"[[Mill]]"'),
    "Places/Weir.md": note(location='"[[Fen]]"'),
    "Items/Key.md": note(owner='["[[Mab]] (200-220)", "[[Rook]] (221-229)"]'),
    "Events/Flood.md": note(date=215, location='"[[Mill]]"'),
    "Events/War.md": note(
        **{"start date": 234, "end date": 238}, participants='["[[Ada]]", "[[Vex]]"]', caused_by='"[[Flood]]"'
    ),
    "Events/Fire.md": note(date=265, location='"[[Mill]]"', participants='"[[Guild]]"'),
    "Events/Fair.md": note(participants='"[[Ada]]"'),
}


@pytest.fixture
def fen(vault):
    return vault.sync(FILES)
