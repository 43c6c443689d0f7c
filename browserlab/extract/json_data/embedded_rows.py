"""Chooses the rows in a page's embedded JSON."""

from browserlab.deadline import NotYet
from browserlab.errors import InvalidArgumentError, NotFoundError
from browserlab.extract.batches import Batch
from browserlab.extract.json_data.embedded import Embedded, embedded_json
from browserlab.extract.json_data.lists import RecordList, lists_at
from browserlab.extract.json_data.masking import batch_of
from browserlab.extract.json_data.relevance import Relevance
from browserlab.extract.json_data.shown import ShownText, likeliest
from browserlab.extract.json_data.totals import claims_of
from browserlab.page.page import Page

_LISTED = 8


async def read_embedded(page: Page, selector: str | None, key: str | None) -> Batch:
    if not (selector is None or isinstance(selector, str)):
        raise InvalidArgumentError("the target is not a CSS selector. Pass one such as '#__NEXT_DATA__'.")
    scripts = await embedded_json(page, selector)
    if not scripts:
        known = ", ".join(repr(each.selector) for each in (await embedded_json(page))[:_LISTED])
        remedy = f"Its JSON is in {known}." if known else "See what it has with tab.data()."
        raise NotYet(NotFoundError(f"the page has no {'such ' if selector else 'JSON '}script. {remedy}"))
    relevance = await Relevance.of(page)
    owners = {
        found: each for each in scripts for found in (each.lists if key is None else lists_at(each.document, key))
    }
    real = [found for _, found in relevance.rated(list(owners), "")]
    chosen = _choose(real, owners, relevance.text)
    is_asked_for = selector is not None or key is not None or any(each.is_linked_data for each in owners.values())
    if chosen is None or not (real or is_asked_for):
        return _without_list(scripts, selector, key)
    script, batch = owners[chosen], batch_of(chosen.records)
    batch.attrs = {"script": script.selector, "key": chosen.key}
    if others := [each for each in real if each is not chosen and len(each.items) > 1 and relevance.text.count(each)]:
        listed = ", ".join(repr(each.key) for each in others[:_LISTED])
        batch.warnings.append(f"Read the list {chosen.key!r}. Pass key= for {listed}.")
    if script.error:
        batch.warnings.append(f"Rows may be missing, since one of the scripts was left out: {script.error}")
    if script.is_from_earlier_address and relevance.text.count(chosen) < min(len(chosen.items), 100) / 2:
        batch.warnings.append("These rows came with the address that was first loaded. Reload for those shown now.")
    _compare_with_total(batch, chosen)
    return batch


def _choose(real: list[RecordList], owners: dict[RecordList, Embedded], text: ShownText) -> RecordList | None:
    """Without a real list, the thing that JSON-LD says most about."""
    things = [found for found, script in owners.items() if script.is_linked_data and found.parent is None]
    if things and not real:
        return max(things, key=lambda each: len(each.items) * len(each.columns))
    return likeliest(real or list(owners), text)


def _without_list(scripts: list[Embedded], selector: str | None, key: str | None) -> Batch:
    """A script that was named, and holds one record, is one row."""
    if error := next((each.error for each in scripts if each.error), None):
        raise error
    keys = ", ".join([repr(found.key) for each in scripts for found in each.lists if found.parent is None][:_LISTED])
    if key is not None:
        raise InvalidArgumentError(
            f"it has no list at {key!r}. " + (f"Its lists are {keys}." if keys else "It has none.")
        )
    document = scripts[0].document
    if selector is None or scripts[0].is_linked_data:
        known = ", ".join(repr(each.selector) for each in scripts[:_LISTED])
        raise NotFoundError(f"the JSON in {known} has no list of records. Name a script and a key= to read it anyway.")
    return batch_of(RecordList("", document if isinstance(document, list) else [document]).records)


def _compare_with_total(batch: Batch, found: RecordList) -> None:
    if total := claims_of(found, {}).total:
        is_whole = total.total == len(batch.rows)
        verdict = "agree with" if is_whole else "are those that the page embeds, though it says"
        batch.checks, batch.is_counted = [f'The {len(batch.rows):,} rows {verdict} "{total.words}".'], True
