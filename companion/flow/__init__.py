"""From timed views and presses to commands: the pure state machine that `serve` and `watch` share.

`flow` says what a game must supply. `gate` holds inputs back and puts them in order, `undo` remembers how to take each
one back, and `referee` joins them to a match.
"""
