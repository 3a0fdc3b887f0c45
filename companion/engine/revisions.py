"""Revisions of whatever two phones can edit, and names for whatever they can ask for twice.

Both are a digest of content, so they need no counter, and mean the same after a restart or a restore.
"""

import hashlib

import msgspec

from companion.engine.errors import Stale


def digest(value: object) -> str:
    """Twelve hex digits that are the same for any two values with the same JSON."""
    plain = msgspec.json.decode(msgspec.json.encode(value))
    return hashlib.sha256(msgspec.json.encode(plain, order="sorted")).hexdigest()[:12]


def check_fresh(seen: str | None, stored: object, wanted: object, what: str) -> None:
    """Raises Stale if saving `wanted` would overwrite a change that its sender has not seen.

    `seen` is the digest of what the sender last saw, or None to overwrite regardless. A save that is sent twice passes.
    """
    if seen is not None and digest(stored) not in (seen, digest(wanted)):
        raise Stale(f"{what} has been changed on another phone since you opened it.")
