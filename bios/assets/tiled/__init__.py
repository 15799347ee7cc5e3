"""Tiled maps, from their XML or JSON to plain data. Nothing here knows a console or a profile."""
