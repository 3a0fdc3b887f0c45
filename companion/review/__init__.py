"""Stored matches as players look back on them: the library, standings, reports and exports. It knows no game."""
