"""The stored matches as players look back on them: search, standings, analyses and copies."""
