"""What a crawl makes of each visit: a row, more links, a redirect to follow, or an address to skip."""

import collections
import datetime as dt

import pandas as pd

from browserlab.guard.secret_text import redact_url
from browserlab.lab.mapping.crawling.addresses import is_file_address, is_web_address, page_key, without_anchor
from browserlab.lab.mapping.crawling.frontier import Found, Frontier, Rank
from browserlab.lab.mapping.crawling.page_visit import SIGN_IN
from browserlab.lab.mapping.crawling.scope import Scope
from browserlab.lab.mapping.crawling.skipped import Reason, Skipped
from browserlab.lab.mapping.crawling.unsafe_links import danger_in_address
from browserlab.lab.mapping.results import Results
from browserlab.lab.mapping.visits import Link, Visit
from browserlab.page.data_requests import is_sign_in_address

START: Rank = (0, 0, 0)
MAX_REDIRECTS = 20

_ENDLESS = Visit(error=f"NavigationError: it redirects more than {MAX_REDIRECTS} times. Check the address.")


class Findings:
    """Its methods call the user's `follow` function, so they run off the core's thread, and one at a time."""

    def __init__(self, start: str, scope: Scope, max_depth: int | None) -> None:
        self.skipped = Skipped()
        self.frontier = Frontier(scope, self.skipped, max_depth)
        self.frontier.add(Found(start, START))
        self.start = start
        """After its redirects."""
        self._scope = scope
        self._results = Results()
        self._ranks: dict[str, Rank] = {}
        self._began = dt.datetime.now(dt.UTC)
        self._blocked = 0
        self._sign_in_pages: set[str] = set()
        self._merged: dict[str, list[Found]] = collections.defaultdict(list)
        """By key, the links that redirect to a page which another link leads to. It may prove a sign-in page."""
        self._redirecting: dict[str, str] = {}
        """The key that each key redirects to."""
        self._fingerprinted: dict[str, str] = {}
        """The address of the row that has each fingerprint."""

    @property
    def pages(self) -> int:
        return len(self._ranks)

    def add_visit(self, found: Found, number: int, visit: Visit) -> None:
        if visit.redirect:
            self._add_redirect(found, without_anchor(visit.redirect))
        elif visit.skipped:
            self.skip(found, Reason(visit.skipped))
        elif visit.is_sign_in:
            self._sign_in_pages.add(key := page_key(found.url))
            for each in [found, *self._merged.pop(key, [])]:
                self._add_blocked(each)
        else:
            self._add_row(found.url, found.rank, visit)
            if not visit.error:
                self._drop_duplicate(found.url, visit)
            for place, link in enumerate(visit.links):
                self.frontier.add_link(link, (found.depth + 1, number, place))

    def add_listed(self, urls: list[str], number: int) -> None:
        """The pages of a sitemap count as starts."""
        for place, url in enumerate(urls):
            self.frontier.add_link(Link(without_anchor(url)), (0, number, place))

    def skip(self, found: Found, reason: Reason) -> None:
        self.skipped.add(page_key(found.url), found.url, reason)

    def to_frame(self) -> tuple[pd.DataFrame, list[str]]:
        in_order = sorted(self._ranks.copy().items(), key=lambda each: each[1])
        frame, warnings = self._results.to_frame([(url, url) for url, _ in in_order], self._began)
        frame.attrs |= self.skipped.attrs()
        if self._blocked:
            warnings.append(
                f"{self._blocked:,} of the pages asked for a login, so their links are missing too. If the session has "
                "ended, log in and repeat the call. With checkpoint=, it visits only what is missing."
            )
        beside = list(filter(self._scope.is_on_host, self.skipped.listed(Reason.OUTSIDE)))
        if self.pages == 1 and beside and self._scope.is_default:
            warnings.append(
                f"No link of the start page is under {self._scope.folder}. To reach others, such as "
                f"{redact_url(beside[0])}, start higher up or pass follow=."
            )
        return frame, warnings + self.skipped.warnings()

    def _add_redirect(self, found: Found, url: str) -> None:
        if not is_web_address(url):
            return self.skip(found, Reason.REDIRECTS_OUTSIDE)
        key, target = page_key(url), found.redirected_to(url)
        if key in self._sign_in_pages or (is_sign_in_address(url) and not is_sign_in_address(found.linked_url)):
            return self._add_blocked(found)
        if len(target.redirected_from) > MAX_REDIRECTS:
            return self._add_row(found.linked_url, found.rank, _ENDLESS)
        if found.rank == START:
            self.start = url
            self._scope.move_to(url)
        # A site may set a cookie on the way, and send the browser back.
        is_return = key in map(page_key, target.redirected_from)
        if not is_return and (reason := self._why_not_followed(target)):
            return self.skip(found, reason)
        self._redirecting[page_key(found.url)] = key
        if is_return or not self.frontier.was_taken(url) or self._is_in_a_circle(key):
            self.frontier.add(target)
        if not is_return:
            self._merged[key].append(found)
        return None

    def _is_in_a_circle(self, key: str) -> bool:
        """Two links that redirect to each other must not each be taken for the other's page."""
        reached: str | None = key
        for _ in range(MAX_REDIRECTS):
            reached = self._redirecting.get(reached or "")
            if reached == key:
                return True
        return False

    def _why_not_followed(self, target: Found) -> Reason | None:
        if self.frontier.was_taken(target.url):
            return None
        if target.rank != START and not self._scope.includes(target.url):
            return Reason.REDIRECTS_OUTSIDE
        known = self.skipped.reason_for(page_key(target.url))
        if known in (Reason.SIGNS_OUT, Reason.DELETES):
            return known
        if is_file_address(target.url):
            return Reason.FILE
        return danger_in_address(target.url, "/" if target.rank == START else self._scope.folder)

    def _drop_duplicate(self, url: str, visit: Visit) -> None:
        """Of two rows for one page, that of the earlier link stays, whichever was visited first."""
        same = {url, *(self._fingerprinted.get(each, url) for each in visit.fingerprints)}
        kept, *others = sorted((each for each in same if each in self._ranks), key=self._ranks.__getitem__)
        self._fingerprinted |= dict.fromkeys(visit.fingerprints, kept)
        for other in others:
            self.skip(Found(other, self._ranks.pop(other)), Reason.DUPLICATE)

    def _add_blocked(self, found: Found) -> None:
        if found.linked_url not in self._ranks:
            self._blocked += 1
            self._add_row(found.linked_url, found.rank, SIGN_IN)

    def _add_row(self, url: str, rank: Rank, visit: Visit) -> None:
        self._results.add(url, visit)
        self._ranks[url] = rank
