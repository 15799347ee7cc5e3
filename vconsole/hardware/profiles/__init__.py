"""The four machines as data, with their colour, tile and map encodings."""
