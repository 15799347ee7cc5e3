"""Ways to drive the product as a user would, which the tests and the tools share."""
