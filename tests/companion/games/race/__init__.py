"""A toy third game, in the shape of a real one: the sides roll in turn, and the first to ten pips wins."""
