"""The steps of `vconsole package`."""
