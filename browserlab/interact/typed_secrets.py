"""What goes into a secret field is a secret from then on, whoever types it."""

import weakref
from typing import NamedTuple

from browserlab import known_secrets
from browserlab.cdp.session import Json
from browserlab.guard.secret_names import looks_secret
from browserlab.page.frames import Document
from browserlab.page.page import Page


def is_confidential(field: Json) -> bool:
    """Whether what goes into a field must stay out of logs and outputs."""
    return bool(field["secret"] or any(map(looks_secret, field["hints"])))


class _Draft(NamedTuple):
    """What a field holds while it is being typed into."""

    value: str
    has_grown: bool
    holder: object


class TypedSecrets:
    """Follows the typing in secret fields. Of a value that grows or shrinks key by key, only the whole is kept."""

    def __init__(self, page: Page) -> None:
        self.user_name = ""
        """What was last typed into a field that is not secret. Before a password, that is its user's name."""
        self._page = page
        self._drafts: weakref.WeakKeyDictionary[Document, dict[int, _Draft]] = weakref.WeakKeyDictionary()
        page.script_message.connect(self._note_entry)

    def remember(self, field: Json, text: str) -> None:
        """Mask the text from now on. Two kinds are masked only in forms and queries.

        One is plain words in an unmasked field, since a label such as "Search cookie recipes" can mislead.
        The other is a password that equals the user's name, since a masked name would give it away.
        """
        is_doubtful = not field["secret"] and all(word.isalpha() for word in text.split())
        is_readable = is_doubtful or text == self.user_name
        known_secrets.remember(text, typed_under=field.get("name") or "", only_in_fields=is_readable)

    def _note_entry(self, entry: Json) -> None:
        if entry["type"] != "entry":
            return
        if not is_confidential(entry):
            self.user_name = entry["value"]
            return
        frame = self._page.frames.get(entry["frame"]) or self._page.frames.main
        drafts, value = self._drafts.setdefault(frame.document, {}), entry["value"]
        before = drafts.pop(entry["id"], None) or _Draft("", has_grown=False, holder=object())
        has_grown = _is_within(before.value, value)
        if before.has_grown and not has_grown and known_secrets.is_distinctive(before.value):
            self.remember(entry, before.value)  # It may have been whole, and is now being erased or replaced.
        known_secrets.release(before.value, before.holder)
        if entry["finished"]:
            self.remember(entry, value)
        else:
            is_name = value == self.user_name
            known_secrets.remember(value, typed_under=entry["name"], only_in_fields=is_name, holder=before.holder)
            drafts[entry["id"]] = _Draft(value, has_grown, before.holder)


def _is_within(earlier: str, later: str) -> bool:
    """Whether `later` is `earlier` with something put in at one place."""
    return any(later.startswith(earlier[:at]) and later.endswith(earlier[at:]) for at in range(len(earlier), -1, -1))
