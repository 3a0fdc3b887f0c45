"""A match as image files, drawn with Pillow. A table draws them in a child process."""
