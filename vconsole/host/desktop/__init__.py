"""The pygame window around a session."""
