from pathlib import Path

PROJECT = Path(__file__).parents[1]
SAMPLES = PROJECT / "tests" / "samples"
RECORDING = PROJECT / "tests" / "recording"
"""A rendered match whose players press their dice."""
