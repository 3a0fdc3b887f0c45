"""Takes the passwords out of a settings file, and leaves its comments and its layout as they are."""

import re

_STRING = "|".join((r'""".*?"{3,5}', r"'''.*?'{3,5}", r'"(?:\\.|[^"\\\n])*"', r"'[^'\n]*'"))
_SETTING = re.compile(rf"""(?P<key>password|source)["']?\s*=\s*(?P<value>{_STRING})""", re.IGNORECASE | re.DOTALL)
_STREAM = re.compile(r"""["'\s]*(\w+://)(?:[^/?]*@)?([^/?#@"']*)[^@]*""")
_IN_A_COMMENT = re.compile(r"""://(?:\S*@)?([^\s/?#"']*)[^\s"']*""")


def strip_passwords(settings: str) -> str:
    """Of a stream's address it keeps only the host, since any other part may hold a password.

    It reads the text and not the parsed settings, since an old password is often left in a comment.
    """
    stripped = _SETTING.sub(lambda found: found[0].removesuffix(found["value"]) + _strip(*found.groups()), settings)
    return _IN_A_COMMENT.sub(r"://\1", stripped)


def _strip(key: str, value: str) -> str:
    if key.lower() == "password":
        return '""'
    if "://" not in value:
        return value
    stream = _STREAM.fullmatch(value)
    return f'"{stream[1]}{stream[2]}"' if stream else '"auto"'
