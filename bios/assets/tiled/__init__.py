"""Read Tiled's maps, in XML or JSON, into `MapData`. Nothing here knows a console or a profile."""
