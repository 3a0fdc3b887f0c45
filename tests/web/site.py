"""The app on a free port of this machine, and a script's way of talking to it."""

import json
from http.client import HTTPConnection

from jinja2 import BytecodeCache

from web import teeny
from web.access import Access
from web.app import create_app
from web.server import Server

CODE = "TEST42"


class _MemoryCache(BytecodeCache):
    """Saves each test's app from compiling the same templates again."""

    def __init__(self):
        self._saved = {}

    def load_bytecode(self, bucket):
        bucket.code = self._saved.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self._saved[bucket.key, bucket.checksum] = bucket.code


_COMPILED_TEMPLATES = _MemoryCache()


def app_for(table, *blueprints, access=None):
    if all(blueprint.name != "teeny" for blueprint in blueprints):
        blueprints = (teeny.blueprint(table), *blueprints)
    app = create_app(table, access or Access(table.store.documents, CODE), blueprints)
    app.jinja_env.bytecode_cache = _COMPILED_TEMPLATES
    return app


def client_for(table, *blueprints):
    """Flask's test client, sending the join code."""
    client = app_for(table, *blueprints).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {CODE}"
    return client


class Site:
    def __init__(self, table, blueprints=(), port=0):
        self.table = table
        self.access = Access(table.store.documents, CODE)
        self.app = app_for(table, *blueprints, access=self.access)
        self._server = Server(self.app, "127.0.0.1", port)
        self._server.start()
        self.port = self._server.port

    @property
    def code(self):
        return self.access.code

    def open(self, method, path, body=None):
        """The response, with its body still to be read."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        data = body if isinstance(body, bytes | None) else json.dumps(body)
        connection.request(method, path, data, {"Authorization": f"Bearer {self.code}", "Connection": "close"})
        return connection.getresponse()

    def call(self, method, path, body=None):
        """The status and the JSON of the answer."""
        with self.open(method, path, body) as response:
            return response.status, json.loads(response.read() or "null")

    def close(self):
        self._server.close()
