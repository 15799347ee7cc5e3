"""The master clock: the beam, interrupts, the cost of each access, and the recording of each line."""
