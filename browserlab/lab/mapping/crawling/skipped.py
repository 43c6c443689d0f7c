"""The addresses that a crawl has found and not visited, with the reason for each."""

import collections
import enum
from typing import Any

from browserlab.guard.secret_text import redact_url

MAX_LISTED = 1000
"""For each reason. pandas copies a frame's attrs at every operation."""


class Reason(enum.StrEnum):
    OUTSIDE = "outside"
    REDIRECTS_OUTSIDE = "redirects outside"
    ROBOTS = "robots.txt"
    SIGNS_OUT = "signs out"
    DELETES = "deletes"
    SENDS = "sends or confirms"
    FILE = "file"
    UNREADABLE_FILE = "unreadable file"
    DUPLICATE = "duplicate"
    DEPTH = "depth"
    LIMIT = "limit"


UNSAFE = (Reason.SIGNS_OUT, Reason.DELETES, Reason.SENDS)

_WARNED_OF = {
    UNSAFE: "seem to sign out, delete or send something. If some are only pages about that, pass them to lab.map",
    (Reason.ROBOTS,): "are closed by robots.txt. On a site of your own, pass robots=False",
    (Reason.REDIRECTS_OUTSIDE,): "redirect out of the crawl. Log in if the site asks for that, or widen follow=",
    (Reason.UNREADABLE_FILE,): "are files that could not be read as pages. Get them with tab.fetch",
}


class Skipped:
    def __init__(self) -> None:
        self._reasons: dict[int, Reason] = {}
        """By the hash of the page's key, which takes less memory than the key."""
        self._listed: dict[Reason, dict[int, str]] = collections.defaultdict(dict)

    def add(self, key: str, url: str, reason: Reason) -> None:
        self.discard(key)
        self._reasons[hash(key)] = reason
        if len(self._listed[reason]) < MAX_LISTED:
            self._listed[reason][hash(key)] = url

    def discard(self, key: str) -> None:
        if reason := self._reasons.pop(hash(key), None):
            self._listed[reason].pop(hash(key), None)

    def reason_for(self, key: str) -> Reason | None:
        return self._reasons.get(hash(key))

    def listed(self, *reasons: Reason) -> list[str]:
        return [url for reason in reasons for url in self._listed[reason].values()]

    def attrs(self) -> dict[str, Any]:
        counts = collections.Counter(self._reasons.values())
        return {
            "skipped": {redact_url(url): reason.value for reason in Reason for url in self.listed(reason)},
            "skipped_counts": {reason.value: counts[reason] for reason in Reason if counts[reason]},
        }

    def warnings(self) -> list[str]:
        counts = collections.Counter(self._reasons.values())
        return [
            f'{count:,} of the links were not followed, since they {words}. attrs["skipped"] lists them. '
            f"The first: {redact_url(min(self.listed(*reasons), default=''))}"
            for reasons, words in _WARNED_OF.items()
            if (count := sum(counts[reason] for reason in reasons))
        ]
