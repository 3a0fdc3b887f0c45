"""Everything that the table keeps, in one SQLite file."""

import tempfile
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from companion.store.database import Database
from companion.store.documents import Documents
from companion.store.matches import Matches
from companion.store.referees import Referees
from companion.store.scratch import scratch_folder


class Store:
    def __init__(self, path: Path | None = None) -> None:
        """Opens or makes the file. With no path, nothing is kept."""
        self.database = Database(path)
        self.matches = Matches(self.database)
        self.referees = Referees(self.database)
        self.documents = Documents(self.database)
        self.notice: str | None = None
        """What the players should be told about how the file was found."""
        self.on_close = ExitStack()

    @property
    def folder(self) -> Path:
        """Where pictures and cases lie beside the file, for a store that has one."""
        assert self.database.path
        return self.database.path.parent

    def scratch(self) -> AbstractContextManager[Path]:
        """An empty folder for the length of a job. It lies beside the data, since a Pi's /tmp may be its memory."""
        return scratch_folder(self.folder if self.database.path else Path(tempfile.gettempdir()))

    def close(self) -> None:
        self.database.close()
        self.on_close.close()
