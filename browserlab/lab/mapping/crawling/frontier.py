"""The pages that a crawl has found and is yet to visit, nearest to the start first. It does no I/O."""

from dataclasses import dataclass

from browserlab.lab.mapping.crawling.addresses import is_file_address, page_key
from browserlab.lab.mapping.crawling.scope import Scope
from browserlab.lab.mapping.crawling.skipped import Reason, Skipped
from browserlab.lab.mapping.crawling.unsafe_links import danger_in_address
from browserlab.lab.mapping.visits import Link

MAX_FRONTIER = 100_000

Rank = tuple[int, ...]
"""The depth, the number of the page that links to it and the link's place there. It does not depend on timing."""

_FINAL_REASONS = (Reason.OUTSIDE, Reason.SIGNS_OUT, Reason.DELETES)
"""Another link to the same address does not change these."""


@dataclass(frozen=True, slots=True)
class Found:
    url: str
    rank: Rank
    redirected_from: tuple[str, ...] = ()

    @property
    def depth(self) -> int:
        return self.rank[0]

    @property
    def linked_url(self) -> str:
        """The address before any redirect."""
        return self.redirected_from[0] if self.redirected_from else self.url

    def redirected_to(self, url: str) -> "Found":
        return Found(url, self.rank, (*self.redirected_from, self.url))


class Frontier:
    def __init__(self, scope: Scope, skipped: Skipped, max_depth: int | None) -> None:
        self.has_overflowed = False
        self._scope, self._skipped, self._max_depth = scope, skipped, max_depth
        self._waiting: dict[str, Found] = {}
        self._taken: set[str] = set()

    def __len__(self) -> int:
        return len(self._waiting)

    def was_taken(self, url: str) -> bool:
        return page_key(url) in self._taken

    def add_link(self, link: Link, rank: Rank) -> None:
        key = page_key(link.url)
        if key in self._taken or self._skipped.reason_for(key) in _FINAL_REASONS:
            return
        if key in self._waiting:
            if link.skipped in _FINAL_REASONS:  # An icon may stand beside the word "Delete", with the same address.
                self._skipped.add(key, self._waiting.pop(key).url, Reason(link.skipped))
            elif not link.skipped and rank < self._waiting[key].rank:
                self._waiting[key] = Found(link.url, rank)
        elif reason := self._why_not_followed(link, rank):
            self._skipped.add(key, link.url, reason)
        elif len(self._waiting) < MAX_FRONTIER:
            self.add(Found(link.url, rank))
        else:
            self.has_overflowed = True

    def add(self, found: Found) -> None:
        """Whether or not it has been visited."""
        key = page_key(found.url)
        self._skipped.discard(key)
        if key not in self._waiting or found.rank < self._waiting[key].rank:
            self._waiting[key] = found

    def nearest(self) -> list[Found]:
        """Those of the least depth, in order."""
        depth = min((each.depth for each in self._waiting.values()), default=0)
        return sorted((each for each in self._waiting.values() if each.depth == depth), key=lambda each: each.rank)

    def take(self, found: Found) -> None:
        del self._waiting[key := page_key(found.url)]
        self._taken.add(key)

    def skip_the_rest(self) -> None:
        for key, found in sorted(self._waiting.items(), key=lambda each: each[1].rank):
            self._skipped.add(key, found.url, Reason.LIMIT)

    def _why_not_followed(self, link: Link, rank: Rank) -> Reason | None:
        if not self._scope.includes(link.url):
            return Reason.OUTSIDE
        if reason := danger_in_address(link.url, self._scope.folder) or link.skipped:
            return Reason(reason)
        if is_file_address(link.url):
            return Reason.FILE
        return Reason.DEPTH if self._max_depth is not None and rank[0] > self._max_depth else None
