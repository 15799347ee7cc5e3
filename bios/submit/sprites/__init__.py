"""From sprites and batches to OAM entries."""
