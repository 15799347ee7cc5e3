"""Saves on disk: the files, and the thread that writes them."""
