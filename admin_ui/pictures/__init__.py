"""The relationship graph, the timeline and the family tree."""
