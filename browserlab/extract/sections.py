"""Markdown as blocks, and as the sections that its headings begin."""

import difflib
import itertools
import re
from dataclasses import dataclass, field

from markdown_it import MarkdownIt

from browserlab.errors import AmbiguousTargetError, NotFoundError
from browserlab.interact.words import without_accents

_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["lheading", "reference", "inline", "text_join"])
_INLINE = MarkdownIt("commonmark")
_BLOCK_STARTS = ("heading_open", "paragraph_open", "list_item_open", "table_open", "fence")
_PERMALINK_MARKS = " ¶#§🔗\u200b"
_CHOICES_SHOWN = 12


@dataclass(frozen=True)
class Block:
    """A heading, paragraph, list item, table or listing, with the blank lines after it."""

    kind: str
    markdown: str


@dataclass
class Section:
    id: str
    """"s1", "s2" and so on. What comes before the first heading is "s0"."""
    level: int
    headings: tuple[str, ...]
    """Those of the sections that it is in, and then its own."""
    blocks: list[Block] = field(default_factory=list)
    """Its own, up to the next heading of any level."""
    subsections: list["Section"] = field(default_factory=list)
    """At any depth."""

    @property
    def path(self) -> str:
        return " > ".join(self.headings)

    @property
    def markdown(self) -> str:
        return "".join(block.markdown for each in (self, *self.subsections) for block in each.blocks).strip("\n")


def sections_of(markdown: str) -> list[Section]:
    """Every character is in one block of one section."""
    lines = re.sub(r"\r\n?", "\n", markdown).split("\n")
    tokens = _BLOCKS.parse(markdown)
    # A list item and its first block begin on one line, and the later token says more.
    starts = {token.map[0]: at for at, token in enumerate(tokens) if token.map and token.type in _BLOCK_STARTS}
    sections, open_sections = [Section("s0", 0, ())], list[Section]()
    for start, end in itertools.pairwise(sorted({0, *starts, len(lines)})):
        kind = tokens[starts[start]].type.removesuffix("_open") if start in starts else "paragraph"
        if kind == "heading" and (title := words_in(tokens[starts[start] + 1].content).strip(_PERMALINK_MARKS)):
            level = int(tokens[starts[start]].tag[1])
            open_sections = [each for each in open_sections if each.level < level]
            section = Section(f"s{len(sections)}", level, (*(each.headings[-1] for each in open_sections), title))
            for outer in open_sections:
                outer.subsections.append(section)
            sections.append(section)
            open_sections.append(section)
        sections[-1].blocks.append(Block(kind, "\n".join(lines[start:end]) + "\n"))
    return [each for each in sections if each.markdown]


def words_in(markdown: str) -> str:
    """Without marks, and without the addresses of links."""
    tokens = _INLINE.parseInline(markdown)[0].children or []
    return " ".join("".join(" " if each.type.endswith("break") else each.content for each in tokens).split())


def chosen_section(sections: list[Section], wanted: str) -> Section:
    """By its id, its heading, a part of its heading, or headings that lead to it, as in "Install > Linux"."""
    found = [each for each in sections if each.id == wanted.strip()] or _headed(sections, wanted)
    if len(found) == 1:
        return found[0]
    if found:
        raise AmbiguousTargetError(f"{len(found)} sections match {wanted!r:.100}. Pass one id: {_listed(found)}.")
    headed = [each for each in sections if each.headings]
    if not headed:
        raise NotFoundError("the text has no headings, and so no sections. Search it for words.")
    near = difflib.get_close_matches(_folded(wanted), [_folded(each.headings[-1]) for each in headed])
    choices = [each for each in headed if _folded(each.headings[-1]) in near] or headed
    raise NotFoundError(f"no section is {wanted!r:.100}. Pass a heading or an id, such as {_listed(choices)}.")


def _headed(sections: list[Section], wanted: str) -> list[Section]:
    """A whole heading comes before a part of one."""
    headed = [each for each in sections if each.headings]
    if same := [each for each in headed if each.headings[-1] == wanted]:
        return same
    if same := [each for each in headed if _folded(each.headings[-1]) == _folded(wanted)]:
        return same
    *outer, own = map(_folded, wanted.split(" > "))
    inside = [each for each in headed if all(part in _folded(" > ".join(each.headings[:-1])) for part in outer)]
    whole = [each for each in inside if own == _folded(each.headings[-1])]
    return whole or [each for each in inside if own and own in _folded(each.headings[-1])]


def _folded(heading: str) -> str:
    return without_accents(heading).strip(_PERMALINK_MARKS)


def _listed(sections: list[Section]) -> str:
    listed = ", ".join(f"{each.id} ({' > '.join(each.headings[-2:])[:120]})" for each in sections[:_CHOICES_SHOWN])
    return listed if len(sections) <= _CHOICES_SHOWN else f"{listed} and {len(sections) - _CHOICES_SHOWN} more"
