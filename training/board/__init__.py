"""Renders tables, and trains the network that reads a straightened board on them."""
