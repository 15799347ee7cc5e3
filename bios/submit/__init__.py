"""From a `Frame` to the state of the hardware."""
