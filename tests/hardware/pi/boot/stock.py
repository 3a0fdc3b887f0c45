"""A stand-in for a stock Raspberry Pi OS image: Debian Bookworm for arm64, laid out as a Pi's card is.

The kernel, systemd, udev, D-Bus, polkit and Python are Debian's own. Their packages are unpacked and never configured,
so what their scripts would have done, and what Raspberry Pi OS adds, is done here.
"""

import shutil
import sys
import zipfile

from tests.hardware.pi.debian import run, unpack_packages
from tests.hardware.pi.wheels import CONSTRAINTS, SYSTEMS, parse_pins

BOOKWORM = SYSTEMS[0]
PACKAGES = (
    *("base-files", "base-passwd", "bash", "coreutils", "dash", "diffutils", "dpkg", "findutils", "grep", "hostname"),
    *("libc-bin", "libfribidi0", "libstdc++6", "mount", "passwd", "sed", "util-linux", "python3", "python3-venv"),
    *("dbus", "kmod", "polkitd", "systemd", "systemd-sysv", "udev"),
    *("busybox-static", "linux-image-arm64", "tiny-initramfs"),
)
EARLY_MODULES = ("virtio_mmio", "virtio_blk", "virtio_net", "virtio_console", "crc32c_generic", "ext4")
LATER_MODULES = ("i2c-dev", "i2c-gpio", "vivid", "vfat", "nls_cp437", "nls_ascii")
UDEV_RULES = ("50-udev-default.rules", "99-systemd.rules")
"""The rest are for hardware that is not there, and each would cost every boot some time."""
MASKED_UNITS = (
    *("getty.target", "systemd-firstboot.service", "systemd-binfmt.service", "systemd-tmpfiles-clean.timer"),
    *("dev-hugepages.mount", "sys-kernel-debug.mount", "sys-kernel-tracing.mount", "systemd-update-utmp.service"),
    *("modprobe@.service", "systemd-update-utmp-runlevel.service", "systemd-random-seed.service"),
)
LGPIO_FILES = ("lgpio.py", "_lgpio.cpython-311-aarch64-linux-gnu.so")
DIST_PACKAGES = "usr/lib/python3/dist-packages"
BOOT_START_MB, ROOT_START_MB, END_MB = 4, 20, 420

FILES = {
    "etc/hostname": "raspberrypi\n",
    "etc/hosts": "127.0.0.1 localhost raspberrypi\n",
    "etc/machine-id": "",
    "etc/fstab": "/dev/vda1 /boot/firmware vfat noauto 0 0\n",
    "etc/login.defs": "",
    "etc/pip.conf": "[global]\nno-index = yes\nfind-links = /var/cache/wheels\n[install]\ncompile = no\n",
    "etc/sysusers.d/pi.conf": "g gpio -\ng i2c -\n",
    "etc/modules-load.d/pi.conf": "i2c-gpio\n",
    "etc/udev/rules.d/99-com.rules": 'SUBSYSTEM=="i2c-dev", GROUP="i2c", MODE="0660"\n'
    'SUBSYSTEM=="gpio", GROUP="gpio", MODE="0660"\n',
    "etc/systemd/system/shell.service": "[Service]\nExecStart=/bin/bash --noediting --norc\n"
    "StandardInput=tty\nTTYPath=/dev/hvc0\nKillSignal=SIGHUP\n[Install]\nWantedBy=multi-user.target\n",
    "var/lib/dpkg/info/python3-lgpio.list": "".join(f"/{DIST_PACKAGES}/{name}\n" for name in LGPIO_FILES),
    "var/lib/dpkg/status": "".join(
        f"Package: {name}\nStatus: install ok installed\nVersion: 1\nArchitecture: all\n"
        "Maintainer: -\nDescription: -\n\n"
        for name in ("libfribidi0", "polkitd", "python3-lgpio", "python3-venv", "rpicam-apps-lite")
    ),
}
INIT = """\
#!/busybox sh
for module in /*.ko; do /busybox insmod $module; done
/busybox mount -t devtmpfs dev /dev
/busybox ip address add 10.0.2.15/24 dev eth0
/busybox ip link set eth0 up
/busybox mount -t ext4 /dev/vda2 /root
exec /busybox switch_root /root /sbin/init
"""


def fetch_wheels(folder):
    pins = [f"{name}=={version}" for name, version in parse_pins(CONSTRAINTS.read_text(), BOOKWORM).items()]
    missing = [pin for pin in [*pins, "lgpio==0.2.2.0"] if not has_wheel(folder, pin)]
    if missing:
        run(sys.executable, "-m", "pip", "download", "-qq", "--no-deps", "-d", folder, *BOOKWORM.pip_options, *missing)


def has_wheel(folder, pin):
    start = pin.replace("-", "_").replace("==", "-") + "-"
    return any(wheel.name.lower().startswith(start) for wheel in folder.glob("*.whl"))


def list_modules(root, names):
    """The files of these kernel modules and of those that they need, in the order in which to load them."""
    (version,) = (root / "lib/modules").iterdir()
    lines = run("modprobe", "--dirname", root, "-S", version.name, "--show-depends", "--all", *names, text=True)
    files = [line.removeprefix("insmod ").partition(".ko")[0] for line in lines.splitlines() if ".ko" in line]
    return [(root / f"{file}.ko").resolve() for file in dict.fromkeys(files)]


def prepare_kernel(root, folder):
    """Writes the kernel and a tiny initramfs beside the image, and drops the modules that nothing will load."""
    (modules,) = (root / "lib/modules").iterdir()
    run("depmod", "--basedir", root, modules.name)
    needed = list_modules(root, EARLY_MODULES + LATER_MODULES)
    for module in list(modules.rglob("*.ko")):
        if module.resolve() not in needed:
            module.unlink()
    run("depmod", "--basedir", root, modules.name)
    early = folder / "initramfs"
    for name in ("dev", "root"):
        (early / name).mkdir(parents=True, exist_ok=True)
    for number, module in enumerate(list_modules(root, EARLY_MODULES)):
        shutil.copy(module, early / f"{number:02}-{module.name}")
    shutil.copy(root / "bin/busybox", early)
    (early / "init").write_text(INIT)
    (early / "init").chmod(0o755)
    names = "\n".join(path.name for path in early.iterdir()).encode()
    (folder / "initrd").write_bytes(run("cpio", "--create", "--format=newc", "--quiet", cwd=early, input=names))
    shutil.copy(root / f"boot/vmlinuz-{modules.name}", folder / "kernel")


def configure(root, wheels):
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    for name in ("boot/firmware", "opt", "usr/local"):
        (root / name).mkdir(exist_ok=True)
    run("rm", "-rf", "var/run", "etc/shadow", "etc/gshadow", cwd=root)  # the last two are from an earlier run
    (root / "var/run").symlink_to("/run")  # where polkit looks for D-Bus
    for name in ("passwd", "group"):
        shutil.copy(root / f"usr/share/base-passwd/{name}.master", root / "etc" / name)
    for name in ("doc", "locale", "man"):
        shutil.rmtree(root / "usr/share" / name, ignore_errors=True)
    for rules in (root / "lib/udev/rules.d").iterdir():
        if rules.name not in UDEV_RULES:
            rules.unlink()
    run("systemd-sysusers", f"--root={root}")
    run("systemctl", "--quiet", f"--root={root}", "enable", "shell.service")
    run("systemctl", "--quiet", f"--root={root}", "mask", *MASKED_UNITS)
    shutil.copytree(wheels, root / "var/cache/wheels", dirs_exist_ok=True)
    with zipfile.ZipFile(next(wheels.glob("lgpio-*"))) as lgpio:
        lgpio.extractall(root / DIST_PACKAGES, LGPIO_FILES)
    run(sys.executable, *compile_options(root, "usr/lib/python3.11"))
    for marker in ("etc/.updated", "var/.updated"):  # or systemd would take each boot for the first after an upgrade
        (root / marker).touch()


def compile_options(root, folder):
    """Has this computer's Python write a folder's bytecode, which takes ten times as long under emulation."""
    return ["-m", "compileall", "-qq", "-x", "/(tests?|pip|setuptools|lib2to3)/", "-s", root, "-p", "/", root / folder]


def write_image(root, image):
    draft, config = image.with_suffix(".part"), image.with_name("config.txt")
    with draft.open("wb") as file:
        file.truncate(END_MB * 2**20)
    table = f"{BOOT_START_MB}M,{ROOT_START_MB - BOOT_START_MB}M,c\n{ROOT_START_MB}M,,83\n"
    run("sfdisk", "--quiet", draft, input=table.encode())
    boot = f"{draft}@@{BOOT_START_MB}M"
    run("mformat", "-i", boot, "-T", (ROOT_START_MB - BOOT_START_MB) * 2048, "::")
    config.write_text("camera_auto_detect=1\n\n[all]\n")
    run("mcopy", "-i", boot, config, "::")
    options = ["-q", "-t", "ext4", "-b", 4096, "-d", root, "-E", f"offset={ROOT_START_MB * 2**20}"]
    run("mke2fs", *options, draft, f"{END_MB - ROOT_START_MB}M")
    draft.rename(image)


def build_stock(folder):
    """Writes `stock.img`, `kernel` and `initrd`."""
    root = unpack_packages(BOOKWORM, PACKAGES, folder)
    fetch_wheels(folder / "wheels")
    prepare_kernel(root, folder)
    configure(root, folder / "wheels")
    write_image(root, folder / "stock.img")
