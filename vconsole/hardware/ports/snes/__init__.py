"""The Super NES's own ports, as the SNESdev wiki describes them."""
