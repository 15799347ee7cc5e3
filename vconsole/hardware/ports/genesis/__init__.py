"""The Genesis's own ports, as Plutiedev describes them."""
