"""The table's own certificate. A browser lends its camera only to a page that came over HTTPS."""

import logging
import os
import ssl
import threading
from pathlib import Path

from companion import jobs

log = logging.getLogger(__name__)

CERTIFICATE = "certificate.pem"
"""Its file in the data folder. It holds the private key too, so no backup takes it."""


class Certificate:
    """It is made when a phone first needs it, and then kept, so that a browser which has accepted it need not again."""

    def __init__(self, path: Path) -> None:
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._path, self._lock = path, threading.Lock()
        self._is_loaded = False
        try:
            self._load()
        except FileNotFoundError:
            pass
        except OSError:
            log.warning("%s cannot be used, so a new one will be made.", path)

    def ensure(self, address: str) -> None:
        """Makes it for this address, unless the table has one already."""
        with self._lock:
            if self._is_loaded:
                return
            pem = jobs.run(_issue, address, what="The certificate")  # the library would hold 17 MB for good
            self._path.unlink(missing_ok=True)
            with open(self._path, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(pem)
            self._load()

    def _load(self) -> None:
        self.context.load_cert_chain(self._path)
        self._is_loaded = True


def _issue(address: str) -> bytes:
    """A key and its certificate. The authority that signs it is thrown away, so it can vouch for nothing else."""
    import trustme

    name = "Skirmish companion"
    issued = trustme.CA(organization_name=name).issue_cert(address, organization_name=name)
    return issued.private_key_and_cert_chain_pem.bytes()
