"""Points, transforms and shapes. y points down."""
