"""Teeny Tiny Skirmishing: five minis a side on a 6×6 board. docs/teeny.md teaches it."""
