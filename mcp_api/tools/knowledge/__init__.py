"""What the notes say, where they say it, and who could know it."""
