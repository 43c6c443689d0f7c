"""A long text's outline, one of its sections or its best passages, as a model reads them."""

from browserlab.errors import InvalidArgumentError
from browserlab.extract.article import Article
from browserlab.guard.secret_text import redact_url
from browserlab.known_secrets import scrub

_PASSAGES = 6


def masked_markdown(article: Article) -> str:
    markdown = article.markdown
    for url in {link.url for link in article.links}:
        if (masked := redact_url(url)) != url:
            markdown = markdown.replace(url, masked)
    return markdown


def excerpt(markdown: str, *, outline: bool, section: str | None, query: str | None) -> str:
    """With `section`, the outline or the passages are of that one. It is empty if no passage matches."""
    if not (outline or section or query):
        return markdown
    if outline and query:
        raise InvalidArgumentError("outline and query do not go together. Pass one of them.")
    from browserlab.extract.passages import best_passages  # Its library is slow to load.
    from browserlab.extract.sections import chosen_section, sections_of

    # Masked first, or a search would tell of a secret, and a passage could end in the middle of one.
    sections = sections_of(scrub(markdown))
    if section:
        chosen = chosen_section(sections, section)
        if not (outline or query):
            return chosen.markdown
        sections = [chosen, *chosen.subsections]
    if query:
        passages = best_passages(sections, query, _PASSAGES)
        return "\n\n".join(f"[{f'{each.section} {each.headings}'.strip()}]\n{each.markdown}" for each in passages)
    if not any(each.headings for each in sections):
        return f"The text has {len(markdown):,} characters and no headings. Pass query to search it."
    lines = ["Each section's id, heading and length in characters. Pass an id as section."]
    for each in sections:
        *outer, heading = each.headings or ["(before the first heading)"]
        lines.append(f"{'  ' * len(outer)}{each.id} {heading[:200]} ({len(each.markdown):,})")
    return "\n".join(lines)
