"""For the installer: `python -m companion.cli.settings FILE data.path` checks the whole file and prints one value."""

import sys
from operator import attrgetter
from pathlib import Path

from companion.cli import complain
from companion.cli.settings import load_settings
from companion.engine.errors import CompanionError

if __name__ == "__main__":
    file, setting = sys.argv[1:]
    try:
        print(attrgetter(setting)(load_settings(Path(file))))
    except (CompanionError, OSError) as error:
        sys.exit(complain(str(error)))
