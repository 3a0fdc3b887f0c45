import os
import platform
import subprocess
import sys

import pytest
from ifaddr import IP, Adapter

from hardware.health import DeviceError
from hardware.host import address_for_phones, power_off


@pytest.fixture
def systemctl(tmp_path, monkeypatch):
    """Writes a stand-in, which is then the only program on the PATH."""
    monkeypatch.setenv("PATH", os.fspath(tmp_path))

    def write(script):
        (tmp_path / "systemctl").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "systemctl").chmod(0o755)

    return write


def test_shutting_down_asks_systemd_and_never_for_a_password(systemctl, tmp_path):
    systemctl(f'echo "$@" > "{tmp_path}/asked"')
    power_off()
    assert (tmp_path / "asked").read_text() == "--no-ask-password poweroff\n"


def test_a_refusal_to_shut_down_is_explained(systemctl):
    systemctl("exit 1")
    with pytest.raises(DeviceError, match="may not shut the Pi down"):
        power_off()


COUNT_ARENAS = """
import ctypes, threading
from hardware.host import THRIFTY_BLOCK_BYTES, tune_malloc
{first}
together = threading.Barrier(4)
threads = [threading.Thread(target=lambda: (bytearray(50_000), together.wait())) for _ in range(4)]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
ctypes.CDLL(None).malloc_stats()
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="arenas are glibc's")
def test_threads_share_one_malloc_arena():
    def count_arenas(first):
        environment = {name: value for name, value in os.environ.items() if name != "MALLOC_ARENA_MAX"}
        command = [sys.executable, "-c", COUNT_ARENAS.format(first=first)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        return done.stderr.count("Arena ")

    assert count_arenas("") > count_arenas("tune_malloc(THRIFTY_BLOCK_BYTES)") == 1


@pytest.fixture
def address_with(monkeypatch):
    """The address for phones on a computer that has these adapters."""

    def ask(listening_on="0.0.0.0", **addresses):
        adapters = [Adapter(name, name, [IP(address, 24, name)]) for name, address in addresses.items()]
        monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
        return address_for_phones(listening_on)

    return ask


def test_phones_are_given_the_wifi_address_before_any_other(address_with):
    others = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "192.168.2.9"}
    assert address_with(**others, wlan0="192.168.1.23") == "192.168.1.23"
    assert address_with(**others) == "192.168.2.9"
    assert address_with("192.168.2.9", **others, wlan0="192.168.1.23") == "192.168.2.9"


def test_on_windows_whose_adapters_are_named_by_guids_phones_get_the_default_routes_address(address_with, monkeypatch):
    monkeypatch.setattr("hardware.host._find_routed_address", lambda: "192.168.1.23")
    assert address_with(**{"{1A-WSL}": "172.20.0.1", "{9F-WIFI}": "192.168.1.23"}) == "192.168.1.23"


def test_there_is_no_address_until_a_network_gives_one(address_with):
    assert address_with(lo="127.0.0.1", eth0="169.254.3.4", wlan0=("fe80::1", 0, 3)) is None


FREE_PHOTOS = """
import psutil
from hardware.host import THRIFTY_BLOCK_BYTES, tune_malloc
{}
photo = b"x" * 10_000_000
del photo  # from which glibc learns to keep blocks of that size
before = psutil.Process().memory_info().rss
photos = [b"x" * 9_000_000 for _ in range(5)]
del photos[:4]
print((psutil.Process().memory_info().rss - before) // 9_000_000)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc")
def test_a_freed_photo_goes_back_to_the_system():
    def count_held(call):
        return int(subprocess.check_output([sys.executable, "-c", FREE_PHOTOS.format(call)]))

    assert count_held("") > 3
    assert count_held("tune_malloc(THRIFTY_BLOCK_BYTES)") <= 1
