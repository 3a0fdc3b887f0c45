"""Renders pictures, and trains the networks in `calibration` on them. None of this is installed."""
