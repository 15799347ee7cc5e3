"""From a `Frame` to OAM entries and register values, and on to the hardware."""
