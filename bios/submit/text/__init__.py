"""From `Text` to tiles and sprites."""
