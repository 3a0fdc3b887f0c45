pytest_plugins = ["tests.web.fixtures", "tests.web.webkit"]
