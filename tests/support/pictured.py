"""A small world with a family, dates, images and maps, and a secret in each."""

from html import escape

from tests.support.images import picture
from tests.support.worlds import note

MARKUP = "<img src=x onerror=alert(1)></script>"
FEN = {
    "Fen.md": note(
        "```leaflet\nid: fen\nimage: [[fen.png]]\nbounds: [[0, 0], [100, 200]]\n"
        "marker: default, 30, 50, [[Weir]]\nmarker: default, 60, 150, [[Lair]]\n"
        f"marker: default, 80, 90,, {escape(MARKUP)}\n```\n\n"
        "## GM Notes\n```leaflet\nid: under\nimage: [[tunnels.png]]\n```\n",
        type="Region",
        ruler='"[[Ada]] (220-270)"',
    ),
    "Weir.md": note(type="Location"),
    "Lair.md": note(type="Location", secret="true"),
    "Ada.md": note(type="Person", born=200, died=280, image="ada.png"),
    "Bo.md": note(type="Person", born=230, parents='"[[Ada]]"', location='"[[Weir]] (240-250)"'),
    "Mole.md": note(
        type="Person", secret="true", born=232, parents='"[[Ada]]"', location="Weir", image="mole.png"
    ),
    "odd.yaml": f"kind: family_tree\npeople:\n  - {{name: '{escape(MARKUP)}', born: 250, parents: [Bo]}}\n",
    "fen.png": picture("olive", (2000, 1000)),
    "tunnels.png": picture("grey"),
    "ada.png": picture("teal", (300, 400)),
    "mole.png": picture("black"),
}
