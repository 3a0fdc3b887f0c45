"""The Pi itself: its GPIO header, systemd's watchdog, the off switch, its memory allocator and its address."""

import ctypes
import os
import platform
import socket
import subprocess
import time
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path
from typing import TYPE_CHECKING

import ifaddr

from hardware.health import DeviceError

if TYPE_CHECKING:  # the first screen does not wait for gpiozero
    from gpiozero import Factory

HEADER_LABEL = "pinctrl-"
"""How the header's chip is labelled on every Pi: pinctrl-bcm2835, pinctrl-bcm2711 or pinctrl-rp1."""


def is_a_pi(root: Path = Path("/")) -> bool:
    model = root / "proc/device-tree/model"
    return model.is_file() and model.read_bytes().startswith(b"Raspberry Pi")


def open_pins() -> "Factory":
    """Opens the GPIO header with lgpio. Left to choose, gpiozero would fall back on backends that do not work."""
    if not is_a_pi():
        raise DeviceError("There is no GPIO header, since this is not a Raspberry Pi.")
    try:
        from gpiozero.pins.lgpio import LGPIOFactory  # importing lgpio makes a FIFO in the working folder

        return LGPIOFactory(chip=_find_header_chip())
    except DeviceError:
        raise
    except ImportError:
        raise DeviceError("The lgpio library is not installed.") from None
    except Exception as error:  # lgpio's own error derives from nothing narrower
        raise DeviceError(f"The GPIO header cannot be opened: {error}.") from None


def _find_header_chip() -> int:
    """Finds the header's chip by its label, since a Pi 5's number has been 4, 0 and 15 as kernels changed."""
    import lgpio

    trouble = "no GPIO chip is labelled as the header's"
    for number in sorted(int(node.name.removeprefix("gpiochip")) for node in Path("/dev").glob("gpiochip[0-9]*")):
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:  # another chip may be the header, and open
            trouble = f"this user may not use /dev/gpiochip{number}. Add it to the group gpio"
            continue
        *_, label = lgpio.gpio_get_chip_info(handle)
        lgpio.gpiochip_close(handle)
        if label.startswith(HEADER_LABEL):
            return number
    raise DeviceError(f"The GPIO header cannot be opened: {trouble}.")


class Systemd:
    """Tells the service manager how the table is, as sd_notify(3) describes. Outside a service it says nothing."""

    def __init__(self, environment: Mapping[str, str] = os.environ) -> None:
        address = environment.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._period = int(environment.get("WATCHDOG_USEC", 0)) / 1e6 / 2
        self._feed_at = 0.0

    @property
    def watching(self) -> bool:
        """Whether this is a service, and so has nobody at a terminal."""
        return bool(self._address)

    def ready(self) -> None:
        self._send(b"READY=1")

    def alive(self) -> None:
        """Feeds the watchdog. Call it often, and from the loop whose hanging should restart the table."""
        if self._period and time.monotonic() >= self._feed_at:
            self._feed_at = time.monotonic() + self._period
            self._send(b"WATCHDOG=1")

    def stopping(self) -> None:
        self._send(b"STOPPING=1")

    def _send(self, message: bytes) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.setblocking(False)
                channel.sendto(message, self._address)


def power_off() -> None:
    """Asks systemd to stop every service and halt. The table then gets its SIGTERM like any other."""
    try:
        subprocess.run(["systemctl", "--no-ask-password", "poweroff"], check=True, capture_output=True, timeout=10)
    except subprocess.CalledProcessError:
        raise DeviceError("This user may not shut the Pi down.") from None
    except (OSError, subprocess.TimeoutExpired):
        raise DeviceError("systemd did not answer.") from None


M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
"""The parameters of mallopt(3), from malloc.h."""
MAX_MALLOC_ARENAS = 1
THRIFTY_BLOCK_BYTES, QUICK_BLOCK_BYTES = 3 * 2**19, 6 * 2**20
"""The largest block for the heap. A frame in the heap is reused without page faults, but among a table's requests
such frames leave 40 MB of gaps. So a table is thrifty, and a single pass over a video is quick."""


def tune_malloc(max_block_bytes: int) -> None:
    """Makes this process's threads share their free memory, and give larger blocks back. Call it before they start.

    glibc gives each thread an arena of its own, and learns to keep ever larger freed blocks in it. With one request
    thread after another handling a photo, that outgrows a Zero 2 W.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_ARENA_MAX, MAX_MALLOC_ARENAS)
        mallopt(M_MMAP_THRESHOLD, max_block_bytes)
        mallopt(M_TRIM_THRESHOLD, 2 * max_block_bytes)


HOTSPOT_ADDRESS = "10.42.0.1"
"""The address that NetworkManager gives the Pi when the Pi makes a network of its own."""
EVERY_ADDRESS = ("0.0.0.0", "::")
LIKELIEST_FIRST = ("wl", "eth", "en", "usb")
UNASSIGNED_ADDRESS = "192.0.2.1"
"""No network has it (RFC 5737), so only the default route leads there."""


def address_for_phones(listening_on: str) -> str | None:
    """The Pi's IP address, or None with no network. A `.local` name would not work on every phone."""
    if listening_on not in EVERY_ADDRESS:
        return listening_on
    found = [
        (_rank(adapter.name), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not (IPv4Address(ip.ip).is_loopback or IPv4Address(ip.ip).is_link_local)
    ]
    if not found:
        return None
    rank, address = min(found)
    if rank == len(LIKELIEST_FIRST) and len(found) > 1:  # Windows names its adapters by GUIDs, WSL's among them
        return _find_routed_address() or address
    return address


def _find_routed_address() -> str | None:
    """This machine's address on its default route. Connecting a UDP socket only looks the route up: nothing is sent."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect((UNASSIGNED_ADDRESS, 9))
        return str(probe.getsockname()[0])
    return None


def _rank(name: str) -> int:
    """Sorts network interfaces by name: Wi-Fi, then a cable, and only then bridges and tunnels."""
    return next((rank for rank, start in enumerate(LIKELIEST_FIRST) if name.startswith(start)), len(LIKELIEST_FIRST))
