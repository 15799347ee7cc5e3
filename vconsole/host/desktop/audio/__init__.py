"""A session's sound, sent to the sound card or to a file."""
