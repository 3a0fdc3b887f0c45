"""Renders pictures of dice, and trains the network in `calibration/dice` on them."""
