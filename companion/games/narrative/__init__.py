"""The narrative skirmish: a story told with one die, chits and tokens. docs/narrative.md teaches it."""
