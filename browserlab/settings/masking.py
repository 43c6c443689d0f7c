"""The secret parts of settings: hidden in a display, left out of an export, and kept through an import."""

import re
from typing import Any

from browserlab.urls import origin

HIDDEN = "***"
_TABLES = ("headers", "http_auth")
SENSITIVE = ("proxy", "connect", "args", *_TABLES)

_SECRET_WORD = re.compile(
    r"(?<!by)pass(?!word-store)|pwd|token|secret|key|auth|cred|cookie|header|bearer|session", re.I
)
_LOGIN_OR_QUERY = re.compile(r"@|://.*[?#]")
_FLAG_NAME = re.compile(r"--?[\w-]+=")


def masked(name: str, value: Any) -> Any:
    """The value as it may be shown."""
    if not value or name not in SENSITIVE:
        return value
    if name in _TABLES:
        return dict.fromkeys(value, HIDDEN)
    if name == "args":
        return tuple(_masked_flag(flag) if secret else flag for flag, secret in _classified(value))
    # Hosted browsers put their token in the path or the query.
    login, rest = re.split(r"(?=[/?#])|$", value.partition("://")[2], maxsplit=1)
    site = origin(value).replace("://", f"://{HIDDEN}@") if "@" in login else origin(value)
    if rest.strip("/"):
        return f"{site}/{HIDDEN}"
    return site if "@" in login else value


def public_part(name: str, value: Any) -> Any:
    """The value without its secrets; `...` if nothing of use is left."""
    if name in _TABLES:
        return ...
    if masked(name, value) == value:
        return value
    if name == "args":
        return tuple(flag for flag, secret in _classified(value) if not secret)
    return origin(value) if name == "proxy" else ...


def with_secrets(name: str, imported: Any, saved: Any) -> Any:
    """An imported value, with what an export would have left out of the saved one."""
    if imported == public_part(name, saved):
        return saved
    if name in _TABLES:
        return {**saved, **imported}
    if name == "args" and masked(name, imported) == imported:
        return (*imported, *(flag for flag, secret in _classified(saved) if secret))
    return imported


def _classified(flags: tuple[str, ...]) -> list[tuple[str, bool]]:
    """Each flag, and whether it may hold a secret. A flag and the bare value after it go together."""
    groups: list[list[str]] = []
    for flag in flags:
        if groups and not flag.startswith("-"):
            groups[-1].append(flag)
        else:
            groups.append([flag])
    return [(flag, _may_be_secret("=".join(group))) for group in groups for flag in group]


def _may_be_secret(flag: str) -> bool:
    if flag.startswith(("--enable-features=", "--disable-features=")):
        return False
    return bool(_LOGIN_OR_QUERY.search(flag) or _SECRET_WORD.search(flag.rpartition("=")[0]))


def _masked_flag(flag: str) -> str:
    if name := _FLAG_NAME.match(flag):
        return name[0] + HIDDEN
    return flag if re.fullmatch(r"--[\w-]+", flag) else HIDDEN
