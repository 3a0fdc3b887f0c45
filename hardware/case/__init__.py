"""The printable console, camera stand and dice tray. `python -m hardware.case FOLDER` writes their files.

Every length is in millimetres. Seen from a chair, x runs to the right, y away from you, and z up.
"""
