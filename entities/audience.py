"""Who may see a thing, and who is looking."""

from typing import Final, Literal

Visibility = Literal["public", "gm"]
Audience = Literal["gm", "player"]

PUBLIC: Final = "public"
GM: Final = "gm"
PLAYER: Final = "player"
