"""Roles, and what each may do."""

from dataclasses import dataclass, replace
from enum import StrEnum

from entities.audience import GM, PLAYER, Audience


class Role(StrEnum):
    OWNER = "owner"
    EDITOR = "editor"
    READER = "reader"
    PLAYER = "player"


@dataclass(frozen=True, slots=True)
class Caller:
    """Who is asking, and by which way: `cli`, `mcp`, `watch` and so on."""

    name: str
    via: str
    role: Role = Role.OWNER

    @property
    def may_write(self) -> bool:
        return self.role in (Role.OWNER, Role.EDITOR)

    def audience(self, asked: Audience | None = None) -> Audience:
        """The audience to answer for. Asking for one can only narrow what the role sees."""
        return PLAYER if self.role is Role.PLAYER or asked == PLAYER else GM

    def seeing(self, audience: Audience) -> "Caller":
        return replace(self, role=Role.PLAYER) if audience == PLAYER else self
