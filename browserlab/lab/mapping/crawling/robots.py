"""What each origin's robots.txt allows, by RFC 9309."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from urllib.parse import urljoin

from protego import Protego

from browserlab import urls
from browserlab.errors import BrowserlabError, DeadlineError, DeniedError, NavigationError
from browserlab.lab.mapping.schedule import LONGEST_WAIT
from browserlab.page.site_file import SiteFile

USER_AGENT = "browserlab"
MAX_BYTES = 512 << 10
_REMEDY = "On a site of your own, pass robots=False."

GetFile = Callable[[str, int], Awaitable[SiteFile]]


@dataclass(frozen=True)
class Rules:
    origin: str
    parsed: Protego
    failure: BrowserlabError | None = None
    """Why the file could not be had, which closes the whole origin."""

    @property
    def delay(self) -> float:
        return max(0.0, self.parsed.crawl_delay(USER_AGENT) or 0.0)

    @property
    def sitemaps(self) -> list[str]:
        return [urljoin(self.origin, each) for each in self.parsed.sitemaps]

    def refusal(self, url: str) -> BrowserlabError | None:
        if self.failure:
            return self.failure
        if not self.parsed.can_fetch(url.partition("#")[0], USER_AGENT):
            return DeniedError(f"{self.origin}/robots.txt disallows that address. {_REMEDY}")
        if self.delay > LONGEST_WAIT:
            return DeniedError(f"{self.origin}/robots.txt asks for {self.delay:g} s between pages. {_REMEDY}")
        return None


class Robots:
    def __init__(self, get_file: GetFile) -> None:
        self._get_file = get_file
        self._rules: dict[str, Rules] = {}

    async def rules_for(self, url: str) -> Rules:
        origin = urls.origin(url)
        if origin not in self._rules:
            self._rules[origin] = await self._read(origin)
        return self._rules[origin]

    async def _read(self, origin: str) -> Rules:
        closed = f"A site whose robots.txt cannot be read is closed to crawlers. Try again later. {_REMEDY}"
        try:
            file = await self._get_file(f"{origin}/robots.txt", MAX_BYTES)
        except (NavigationError, DeadlineError) as error:
            return Rules(origin, Protego(), NavigationError(f"{error.args[0]} {closed}"))
        except DeniedError as error:
            return Rules(origin, Protego(), error)
        if file.status >= 500:
            failure = NavigationError(f"{origin}/robots.txt answered {file.status}. {closed}", file.status)
            return Rules(origin, Protego(), failure)
        # Half a rule would match more than the whole.
        data = file.data.rpartition(b"\n")[0] if file.is_cut else file.data
        return Rules(origin, await asyncio.to_thread(Protego.parse, data.decode("utf-8-sig", errors="replace")))
