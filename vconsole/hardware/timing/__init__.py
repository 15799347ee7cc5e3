"""Time: the beam, interrupts, the cost of each access, and the recording of what each line is drawn from."""
