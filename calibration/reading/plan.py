"""The former name of `rectify`, until its importers have moved."""

from calibration.reading.rectify import Floats, to_tones

__all__ = ["Floats", "to_tones"]
