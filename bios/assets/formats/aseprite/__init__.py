"""Aseprite files: `parse` reads the chunks, `render` draws the frames, `blend` has the layer modes."""
