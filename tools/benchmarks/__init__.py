"""The measurements behind `tools/bench.py`, one module a topic."""
