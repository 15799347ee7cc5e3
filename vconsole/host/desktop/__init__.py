"""The desktop host: a pygame window, and the threads and files that a session needs there."""
