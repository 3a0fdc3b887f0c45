"""From timed views and presses to commands: the pure state machine that `serve` and `watch` share."""
