"""The live registers, the HDMA tables that stand in for them, and the pads."""
