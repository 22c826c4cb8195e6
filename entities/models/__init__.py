from entities.models.access import ActiveContext, Member, Token
from entities.models.jobs import Job
from entities.models.lore import Attribute, Entity, Fact, LoreEvent, Passage, Setting, Source

__all__ = [
    "ActiveContext",
    "Attribute",
    "Entity",
    "Fact",
    "Job",
    "LoreEvent",
    "Member",
    "Passage",
    "Setting",
    "Source",
    "Token",
]
