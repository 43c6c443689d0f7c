"""Which addresses belong to a crawl: those under its start, or those that `follow=` names."""

import inspect
import re
from collections.abc import Callable
from typing import Any

from browserlab import urls
from browserlab.errors import InvalidArgumentError
from browserlab.lab.mapping.crawling.addresses import host_of, path_of

_PAGE_NAME = re.compile(r"(?i)/[^/]*\.([sx]?html?|php|aspx?|jsp|cfm|cgi|md|txt|pdf)$")


class Scope:
    def __init__(self, start: str, follow: Any) -> None:
        self._host, self.folder = host_of(start), _folder_of(start)
        rules = follow if isinstance(follow, list | tuple | set | frozenset) else [follow]
        self._rules = None if follow is None else [self._rule(each) for each in rules]

    @property
    def is_default(self) -> bool:
        return self._rules is None

    def move_to(self, url: str) -> None:
        """The start has redirected. Its folder stays if the new address is in that, as from "/" to "/en/home"."""
        self._host = host_of(url)
        if not self._is_in_folder(url):
            self.folder = _folder_of(url)

    def is_on_host(self, url: str) -> bool:
        return host_of(url) == self._host

    def includes(self, url: str) -> bool:
        if self._rules is None:
            return self.is_on_host(url) and self._is_in_folder(url)
        return any(rule(url) for rule in self._rules)

    def _is_in_folder(self, url: str) -> bool:
        return f"{path_of(url)}/".startswith(self.folder)

    def _rule(self, given: Any) -> Callable[[str], object]:
        if inspect.iscoroutinefunction(given):
            raise InvalidArgumentError("follow= cannot await a function. Pass a plain one.")
        if callable(given):
            return given  # type: ignore[no-any-return]
        if not isinstance(given, str | re.Pattern):
            raise InvalidArgumentError(
                f'follow={given!r} names no addresses. Pass a part of one, such as "/blog/", a compiled regular '
                "expression, a function that takes an address, or a list of those."
            )
        pattern = urls.matcher(given)
        if isinstance(given, str) and re.match("/(?!/)", given):  # Other sites have a "/blog/" too.
            return lambda url: self.is_on_host(url) and pattern.search(url)
        return pattern.search


def _folder_of(url: str) -> str:
    """The same for /docs, /docs/ and /docs/intro.html."""
    return _PAGE_NAME.sub("", path_of(url)).rstrip("/") + "/"
