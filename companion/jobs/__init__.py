"""The one way to run something slow without holding up the table."""
