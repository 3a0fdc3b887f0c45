"""The former name of `pyramid`, until its importers have moved."""

from calibration.finding.pyramid import shrunk

__all__ = ["shrunk"]
