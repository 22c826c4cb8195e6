"""The parts of `scripts/stack`: real servers on loopback, for development and tests."""
