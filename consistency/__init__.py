"""Rules, the violations that they find, and checking a claim against canon."""
