"""The computer around the console: window, pacing, input, sound card, saves and capture."""
