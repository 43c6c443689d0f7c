"""Search engines as data, and their redirect links."""

import base64
import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import parse_qsl, quote, urlsplit

from browserlab import urls
from browserlab.errors import InvalidArgumentError
from browserlab.extract.scraping import Spec
from browserlab.settings import values

_REDIRECT_PATH = re.compile(r"/(link|url|l|r|ck/a|aclick|y\.js|baidu\.php|redir\w*|out|go|goto|click|away|jump)(/.*)?")


@dataclass(frozen=True, kw_only=True)
class Engine:
    """Where to search, and the selectors of the results, as `tab.scrape` takes them.

    Args:
        url: The address of a search, with `{query}` where the words go.
        item: The selector of one result.
        link: The selector of its link.
        title: The selector of its title.
        text: The selector of its excerpt.
        target: A field that holds a result's own address, where the link is a redirect.
        name: What the results call the engine; by default its host.

    >>> bl.Engine(url="https://wiki.example/search?q={query}", item=".hit", link="a", title="a", text="p")
    """

    url: str
    item: str
    link: str = "a"
    title: str = "a"
    text: str | None = None
    target: str | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        try:
            values.engine({key: value for key, value in vars(self).items() if value is not None})
        except ValueError as error:
            raise InvalidArgumentError(f"that is not a search engine: {error}.") from None

    @property
    def label(self) -> str:
        return self.name or urlsplit(self.address("")).hostname or ""

    @property
    def fields(self) -> dict[str, Spec]:
        link = self.link if re.search(r"@[\w-]+$", self.link) else f"{self.link}@href"
        fields = {"title": self.title, "url": link, "text": self.text, "target": self.target}
        return {name: spec for name, spec in fields.items() if spec is not None}

    def address(self, query: str) -> str:
        return urls.complete(self.url.replace("{query}", quote(query, safe="")))


PRESETS = {
    engine.name: engine
    for engine in (
        Engine(
            name="bing",
            url="https://www.bing.com/search?q={query}",
            item="li.b_algo",
            link="h2 a",
            title="h2",
            text="p",
        ),
        Engine(
            name="duckduckgo",
            url="https://html.duckduckgo.com/html/?q={query}",
            item=".result:not(.result--ad)",
            link="a.result__a",
            title="a.result__a",
            text=".result__snippet",
        ),
        Engine(
            name="baidu",
            url="https://www.baidu.com/s?wd={query}",
            item="#content_left > .c-container",
            link="h3 a",
            title="h3",
            text=".c-abstract, [class*=content-right], [class*=summary-text]",
            target="@mu",
        ),
    )
}

Choice = str | Engine | Mapping[str, str]


def resolve(choice: Choice, configured: Mapping[str, Mapping[str, str]]) -> Engine:
    if isinstance(choice, Engine):
        return choice
    if isinstance(choice, Mapping):
        try:
            return Engine(**values.engine(choice))
        except ValueError as error:
            raise InvalidArgumentError(f"that is not a search engine: {error}.") from None
    name = str(choice).strip().lower()
    if name in configured:
        return Engine(**{"name": name, **configured[name]})
    if name not in PRESETS:
        known = ", ".join(map(str, dict.fromkeys([*configured, *PRESETS])))
        raise InvalidArgumentError(f"there is no engine {choice!r}. Use {known}, or a bl.Engine(...).")
    return PRESETS[name]


def unwrap(link: str, target: str | None, page_url: str) -> tuple[str, bool]:
    """A result's address, and whether that is still the engine's redirect."""
    parts = urlsplit(link)
    if urls.site(link) != urls.site(page_url) or not _REDIRECT_PATH.fullmatch(parts.path):
        return link, False
    candidates = [target or ""]
    for _, value in parse_qsl(parts.query):
        candidates.append(value)
        with contextlib.suppress(ValueError):  # Bing's are "a1" and then base64.
            candidates.append(base64.urlsafe_b64decode(value.removeprefix("a1") + "==").decode())
    found = next((each for each in candidates if re.fullmatch(r"https?://\S+", each)), None)
    return found or link, found is None
