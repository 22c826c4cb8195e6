"""Who may use a world: its members and tokens."""
