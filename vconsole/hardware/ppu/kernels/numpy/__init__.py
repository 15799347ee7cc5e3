"""The NumPy back end, which is the definition of each kernel."""
