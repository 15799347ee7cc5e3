"""What registers there are, where they lie on the bus, and how a snapshot stores them."""
