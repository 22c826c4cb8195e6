"""The inbox: all that waits for a person's decision."""
