"""The memories that a program writes to."""
