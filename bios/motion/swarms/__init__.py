"""`PathSwarm`: the legs and routes of `paths` again, over arrays."""
