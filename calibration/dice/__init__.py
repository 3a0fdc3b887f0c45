"""Reading dice: `read_dice` for one picture, and `throws.ThrowWatcher` for a video."""

from calibration.dice.reader import Die, read_dice

__all__ = ["Die", "read_dice"]
