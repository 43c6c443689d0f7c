"""What `tab.read()` returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from browserlab import display, urls
from browserlab.errors import InvalidArgumentError
from browserlab.files import FilePath, save_file
from browserlab.guard.secret_text import redact_url
from browserlab.known_secrets import scrub

if TYPE_CHECKING:
    import pandas as pd

_SHOWN = 20_000


class Link(NamedTuple):
    """A link of an article.

    >>> [link.url for link in tab.read().links]
    """

    text: str
    url: str


class Heading(NamedTuple):
    """A heading of an article.

    >>> [heading.text for heading in tab.read().outline if heading.level == 2]
    """

    level: int
    text: str


class Passage(NamedTuple):
    """A few paragraphs or rows of an article, with the id and the headings of their section.

    >>> tab.read().search("refund")[0].markdown
    """

    section: str
    headings: str
    markdown: str

    def __repr__(self) -> str:
        return f"<Passage in {self.section} {scrub(self.headings)[-100:]!r}, {len(self.markdown):,} characters>"


@dataclass(frozen=True, repr=False)
class Article:
    """A page's content.

    >>> print(tab.read().markdown)
    """

    url: str
    title: str
    markdown: str
    text: str
    """Without markup, pictures or captions."""
    meta: dict[str, Any]
    """author, date, description, language, site, canonical, open_graph and json_ld; None where the page is silent."""
    links: list[Link]
    outline: list[Heading]
    dropped_images: int
    """How many pictures are left out of the Markdown because their addresses are long."""

    @property
    def author(self) -> str | None:
        """Who wrote it, if the page says.

        >>> tab.read().author
        """
        return self.meta.get("author")

    @property
    def date(self) -> str | None:
        """The day that it was published, as "2026-02-14".

        >>> tab.read().date
        """
        return self.meta.get("date")

    def section(self, heading: str) -> str:
        """The Markdown of one section, with its subsections.

        Args:
            heading: Its heading or a part of that, a path such as "Install > Linux", or a passage's `section`.

        Raises:
            NotFoundError: No section has that heading.
            AmbiguousTargetError: Several have it.

        >>> print(tab.read().section("Returns"))
        """
        from browserlab.extract.sections import chosen_section, sections_of  # Its library is slow to load.

        return chosen_section(sections_of(self.markdown), str(heading)).markdown

    def search(self, query: str, *, limit: int = 5) -> list[Passage]:
        """The passages that best match some words, best first. The list may be empty.

        Args:
            query: Words that the text may use, in any order. Synonyms are not found.
            limit: The most passages to give.

        Raises:
            InvalidArgumentError: The query has no words.

        >>> tab.read().search("refund for damaged goods")[0].markdown
        """
        from browserlab.extract.passages import best_passages
        from browserlab.extract.sections import sections_of

        if not isinstance(limit, int) or limit < 1:
            raise InvalidArgumentError(f"limit={limit!r} is not a number of passages. Pass 1 or more.")
        return best_passages(sections_of(self.markdown), query, limit)

    def save(self, path: FilePath) -> Path:
        """Write the Markdown to a file.

        Args:
            path: The file to write.

        Raises:
            StorageError: The file cannot be written.

        >>> tab.read().save("article.md")
        """
        return save_file(path, f"{self.markdown}\n".encode())

    def to_frame(self) -> "pd.DataFrame":
        """One row, as `lab.map` collects them.

        >>> lab.map(lambda tab: tab.read().to_frame(), urls)
        """
        import pandas as pd

        return pd.DataFrame([{"title": self.title, "author": self.author, "date": self.date, "text": self.text}])

    def __str__(self) -> str:
        return self.markdown

    def __repr__(self) -> str:
        return f"<Article {scrub(self.title)[:100]!r}, {len(self.text):,} characters>"

    def _repr_html_(self) -> str:
        # The Markdown is shown as text, since rendering it would make the notebook fetch the page's pictures.
        shown = self.markdown[:_SHOWN]
        for link in self.links:
            shown = shown.replace(link.url, redact_url(link.url))
        shown = shown.replace(f"{urls.origin(self.url)}/", "/")
        if len(self.markdown) > _SHOWN:
            shown += "\n… more in .markdown"
        return display.text_block(shown, wrap=True)
