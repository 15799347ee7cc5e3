"""The computer around the console: every host shares `session`, and `desktop` is the pygame host."""
