"""The rules of a HyperNode."""
