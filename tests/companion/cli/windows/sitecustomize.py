"""With this folder in PYTHONPATH, the companion and its device libraries see only what Python has on Windows.

Other libraries choose their own way for each system, and are left to see the real one.
"""

import builtins
import os
import sys
from types import ModuleType

PACKAGES = ("companion", "calibration", "hardware", "web", "smbus2", "luma")
MISSING_MODULES = ("fcntl", "grp", "lgpio", "pty", "pwd", "resource", "syslog", "termios", "tty")
MISSING_NAMES = {
    "os": "O_DIRECTORY O_NONBLOCK chown fdatasync fork geteuid getloadavg getuid killpg mkfifo nice posix_fadvise"
    " readv sched_getaffinity setpriority setsid statvfs sync sysconf uname",
    "signal": "SIGALRM SIGCHLD SIGHUP SIGKILL SIGPIPE SIGQUIT SIGUSR1 alarm pause pthread_sigmask setitimer",
    "socket": "AF_UNIX SO_REUSEPORT",
    "time": "CLOCK_MONOTONIC clock_gettime tzset",
    "psutil": "",
    "sys": "",
}
OTHER_VALUES = {("sys", "platform"): "win32", ("psutil", "BELOW_NORMAL_PRIORITY_CLASS"): os.nice(0) + 1}

real_import = builtins.__import__


class Restricted(ModuleType):
    def __getattr__(self, name):
        if name in MISSING_NAMES[self.__name__].split():
            raise AttributeError(f"On Windows, {self.__name__} has no {name}.")
        return OTHER_VALUES.get((self.__name__, name)) or getattr(sys.modules[self.__name__], name)


def import_as_on_windows(name, globals=None, locals=None, fromlist=(), level=0):
    if level or (globals or {}).get("__name__", "").partition(".")[0] not in PACKAGES:
        return real_import(name, globals, locals, fromlist, level)
    if name in MISSING_MODULES:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    module = real_import(name, globals, locals, fromlist, level)
    return Restricted(name) if name in MISSING_NAMES and not fromlist else module


builtins.__import__ = import_as_on_windows
