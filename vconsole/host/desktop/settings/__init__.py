"""The player's settings: their file and their screen."""
