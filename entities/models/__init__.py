from entities.models.lore import Attribute, Entity, Fact, LoreEvent, Passage, Setting, Source

__all__ = ["Attribute", "Entity", "Fact", "LoreEvent", "Passage", "Setting", "Source"]
