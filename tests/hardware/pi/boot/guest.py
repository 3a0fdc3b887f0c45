"""A card running under qemu, on one Cortex-A53 with 512 MB, with a root shell and its page forwarded to loopback."""

import re
import socket
import subprocess

from tests.hardware.pi.debian import run

QEMU = ["qemu-system-aarch64", "-nodefaults", "-display", "none", "-cpu", "cortex-a53", "-m", "512"]
CLOCK = ["-icount", "shift=0"]
"""A nanosecond to an instruction, about a Zero 2 W's pace. No time-out inside then depends on how busy the host is."""
KERNEL_OPTIONS = "console=ttyAMA0 quiet panic=-1 mitigations=off cryptomgr.notests audit=0 apparmor=0"
PATIENCE_SECONDS = 1800


def write_device_tree(path):
    """Makes qemu's board call itself a Pi, and gives it an I2C bus 1, driven from two of its eight GPIO lines.

    Those lines are pulled low, which on I2C means yes, so whatever is sent to an OLED is acknowledged.
    """
    run(*QEMU, *CLOCK, "-machine", f"virt,dumpdtb={path}", stderr=subprocess.DEVNULL)
    gpio = run("fdtget", path, "/pl061@9030000", "phandle", text=True).strip()
    open_drain = 6
    for kind, *entry in (
        ("s", "/", "model", "Raspberry Pi stand-in"),
        ("s", "/aliases", "i2c1", "/i2c"),
        ("s", "/i2c", "compatible", "i2c-gpio"),
        ("u", "/i2c", "sda-gpios", gpio, 0, open_drain),
        ("u", "/i2c", "scl-gpios", gpio, 1, open_drain),
        ("u", "/i2c", "i2c-gpio,delay-us", 1),
        ("u", "/i2c", "i2c-gpio,scl-output-only"),
    ):
        run("fdtput", "--auto-path", "--type", kind, path, *entry)


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Guest:
    def __init__(self, folder, disk):
        self.port, self.console = find_free_port(), folder / "console.log"
        self._shell, theirs = socket.socketpair()
        self._shell.settimeout(PATIENCE_SECONDS)
        options = {
            "-machine": "virt",
            "-kernel": folder / "kernel",
            "-initrd": folder / "initrd",
            "-dtb": folder / "board.dtb",
            "-append": KERNEL_OPTIONS,
            "-serial": f"file:{self.console}",
            "-drive": f"id=card,if=none,format=raw,file={disk}",
            "-netdev": f"user,id=wire,restrict=on,hostfwd=tcp:127.0.0.1:{self.port}-:8080",
            "-chardev": f"socket,id=shell,fd={theirs.fileno()}",
        }
        devices = ["virtio-blk-device,drive=card", "virtio-net-device,netdev=wire"]
        devices += ["virtio-serial-device", "virtconsole,chardev=shell"]
        command = [*QEMU, *CLOCK, "-no-reboot", *(str(word) for option in options.items() for word in option)]
        command += [word for device in devices for word in ("-device", device)]
        with theirs:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()])

    def wait_for_shell(self):
        self._read_until(r"# $")
        self.run("stty -F /dev/hvc0 -echo -onlcr; PS1= PS2=; export SYSTEMD_PAGER= SYSTEMD_COLORS=0 TERM=dumb")

    def run(self, command, status=0):
        """Runs a command as root, and gives what it printed."""
        self._shell.sendall(f'{{ {command}\n}} </dev/null; echo "<status $?>"\n'.encode())
        found = self._read_until(r"(?s)\A(.*)<status (\d+)>\s")
        assert int(found[2]) == status, f"{command} ended with status {found[2]}:\n{found[1]}"
        return found[1].strip()

    def cut_power(self):
        self.process.kill()
        self.process.wait()
        self._shell.close()

    def _read_until(self, pattern):
        heard = b""
        while not (found := re.search(pattern, heard.decode(errors="replace"))):
            more = self._shell.recv(4096)
            assert more, "qemu has stopped. See console.log."
            heard += more
        return found
