"""The NES's own ports, as the NESdev wiki describes them."""
