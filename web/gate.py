"""The earlier home of `players_only`, until its last use has gone."""

from web.auth import players_only

__all__ = ["players_only"]
