"""Threads that follow the table's snapshots and act on them."""
