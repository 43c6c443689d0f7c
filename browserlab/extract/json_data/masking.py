"""Records as the rows of a batch, with the secrets in them masked."""

from typing import Any

from browserlab.extract.batches import Batch
from browserlab.extract.json_data.lists import Record
from browserlab.extract.records import records_batch
from browserlab.guard.page_data import masked_for_caller
from browserlab.guard.policy import serves_agent
from browserlab.guard.traffic import clean_json


def batch_of(records: list[Record]) -> Batch:
    """JSON holds more than its page shows, so an agent does not get what looks like a credential."""
    return records_batch(masked_records(records))


def masked_records(records: list[Record]) -> list[Record]:
    masked: Any = masked_for_caller(clean_json(records) if serves_agent() else records)
    return list(masked)


def preview_of(records: list[Record]) -> Batch:
    """A preview is saved with its notebook, so it has no credentials whoever asks."""
    return records_batch(masked_for_caller(clean_json(records)))
