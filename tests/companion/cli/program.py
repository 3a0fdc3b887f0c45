"""The `companion` command in a process of its own, reached as a script would reach it."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

COMPANION = [sys.executable, "-c", "import sys; from companion.cli import main; sys.exit(main())"]
NO_DEVICES = '[display]\nbus = 99\n[camera]\nsource = "none"\n[buttons]\nlayout = "none"\n[buzzer]\nkind = "none"\n'
NO_WEBCAM = NO_DEVICES.replace('source = "none"', 'source = "/dev/no-such-webcam"')
"""The same, but a phone may be the camera."""


def serve_flags(folder, settings=""):
    """For a table on any free port of this machine, with its settings and its data in `folder`."""
    (folder / "settings.toml").write_text(settings)
    return ["--host", "127.0.0.1", "--port", "0", "--data", folder / "data", "--settings", folder / "settings.toml"]


class Client:
    """Requests to whatever has a `port` and a `code`."""

    def request(self, path, body=None, method=None, timeout=60):
        """Sends bytes as they are, and anything else as JSON. Gives the status and the answer."""
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=timeout)) as connection:
            headers = {"Authorization": f"Bearer {self.code}", "Content-Type": "application/json"}
            data = body if isinstance(body, bytes | None) else json.dumps(body)
            connection.request(method or ("POST" if body else "GET"), path, data, headers)
            response = connection.getresponse()
            data = response.read()
        return response.status, json.loads(data) if response.headers.get_content_type() == "application/json" else data

    def call(self, path, body=None, method=None):
        status, answer = self.request(path, body, method)
        assert status < 300, answer
        return answer


class Program(Client):
    def __init__(self, *words, environment=None):
        inherited = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
        self.process = subprocess.Popen(
            [*COMPANION, *map(str, words)],
            env=inherited | (environment or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.greeting = self.process.stdout.readline()
        link = re.search(r"http://127\.0\.0\.1:(\d+)/j/(\w+)", self.greeting)
        assert link, self.stop()
        self.port, self.code = int(link[1]), link[2]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.stop()

    def stop(self, number=signal.SIGTERM):
        """Sends a signal, and gives the exit status and all that went to standard error."""
        self.process.send_signal(number)
        try:
            _, complaints = self.process.communicate(timeout=30)
        finally:
            self.process.kill()
        return self.process.returncode, complaints
