"""Benchmarks. Each figure is a ratio of two things measured in one run. `python -m bench --help`."""
