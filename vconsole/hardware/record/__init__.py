"""The frame record: plain data that holds all that a picture depends on."""
