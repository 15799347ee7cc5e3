"""Screenshots, GIFs and WAV files of a session."""
