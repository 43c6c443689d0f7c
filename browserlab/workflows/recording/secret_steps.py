"""What a recording has in place of a typed secret."""

import contextlib
from urllib.parse import urlsplit

from browserlab import urls
from browserlab.errors import InvalidArgumentError
from browserlab.guard.vault import Secret, Vault, bound_origin
from browserlab.workflows.recording.draft import Json, action
from browserlab.workflows.recording.parameterize import field_name


class SecretSteps:
    def __init__(self, vault: Vault) -> None:
        self.known: dict[str, Secret] = {}
        self.unsaved: set[str] = set()
        """The names that the vault will not have in another kernel."""
        self._vault = vault

    def steps(self, target: Json, field: Json, url: str, typed: str | None, username: str | None) -> list[Json]:
        """A password is filled by a stored login's name. A code, or a secret for plain http, is asked for each time."""
        origin = None
        with contextlib.suppress(InvalidArgumentError):
            origin = None if field["isOnce"] else bound_origin(urls.origin(url))
        if origin is None:
            name, words = field_name(target), target.get("name") or target.get("label") or "The secret"
            ask = {"kind": "ask", "question": f"{words.rstrip(': ')}?", "name": name, "masked": True}
            return [ask, action("type", target, f"${{{name}}}")]
        own = [each for each in self.known.values() if each.origin == origin]
        if typed is not None:
            own = [each for each in own if each.password == typed]
        else:
            own = [each for each in own if field["isLogin"] and each.username in ("", username or each.username)]
        if own:
            return [action("login", target, own[0].name)]
        base = f"{urlsplit(url).hostname} {username if field['isLogin'] and username else field_name(target)}"[:90]
        name = next(each for at in range(1, 1000) if (each := f"{base} {at}".removesuffix(" 1")) not in self.known)
        self.unsaved.add(name)
        if typed:  # In memory, so that the recording can be tried at once.
            self.known[name] = Secret(name, origin, typed if typed == username else "", typed, False)
        return [action("login", target, name)]

    def discard(self, name: object) -> None:
        """Forget a password that the site has refused. One that was stored before stays."""
        if isinstance(name, str) and name in self.unsaved:
            self.unsaved.remove(name)
            self.known.pop(name, None)

    def keep(self) -> None:
        """Put the typed passwords in the vault. It blocks, so call it off the core's loop."""
        for name in self.unsaved & set(self.known):
            self._vault.put(self.known[name])
