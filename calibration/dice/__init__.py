"""Reading dice: `read_dice` for one picture."""

from calibration.dice.reader import Die, Region, read_dice

__all__ = ["Die", "Region", "read_dice"]
