"""A match as a document, and the renderers that turn it into text and pictures."""
