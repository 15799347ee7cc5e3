"""Starwake's pictures and sampled sounds. Run `python -m tools.art.starwake`."""
