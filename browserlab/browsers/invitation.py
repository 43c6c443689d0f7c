"""What a person needs to pair a browser."""

from dataclasses import dataclass, field
from pathlib import Path

PAIRING_STEPS = (
    "In Chrome or Edge, open chrome://extensions and turn on Developer mode.",
    'Press "Load unpacked", and choose the folder.',
    'Open the popup of browserlab, paste the code, and press "Connect".',
    'On a site that it may read, press "Allow this site".',
)


@dataclass(frozen=True)
class Invitation:
    folder: Path
    pairing_code: str = field(repr=False)
    port: int
