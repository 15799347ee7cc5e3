"""The bus, and the adapters that give it a real machine's addresses."""
