"""The pages on which a world's entities are found, read and edited."""
