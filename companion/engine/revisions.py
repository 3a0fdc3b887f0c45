"""Ids and revisions of whatever the players make and two phones can edit.

An id is random, so no two things share one, whatever they are called. A revision is a digest of content, so it needs no
counter, and means the same after a restart or a restore.
"""

import hashlib
import secrets
from typing import Annotated

import msgspec
from msgspec import Meta

from companion.engine.errors import Stale

Id = Annotated[str, Meta(pattern=r"\A[0-9a-z]{1,40}\Z")]


def new_id() -> str:
    return secrets.token_hex(6)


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
