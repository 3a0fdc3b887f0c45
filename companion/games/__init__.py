"""The games. Each is one package, which only `engine.registry` and its own page in `web` name."""
