"""Aseprite files: `parse` reads the chunks, `render` draws the frames, and `blend` has the layer modes."""
