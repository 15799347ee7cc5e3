"""The live registers, the HDMA tables that override them line by line, and the pads."""
