"""The demo's recording: its props, what the players do with them, and the camera that films it."""
