"""`SpritePath`: nodes are baked into legs, legs chained into a route, and routes stacked in levels."""
