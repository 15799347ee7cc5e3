"""Read one level of an LDtk project as `MapData`."""
