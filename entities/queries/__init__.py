"""Questions about a world. Each takes a `Canon`, which decides what may be seen, and writes nothing."""
