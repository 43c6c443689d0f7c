"""What a caller may ask of a browser."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class LaunchOptions:
    """How to start or reach a browser. The fields that can hold a password or a token stay out of the repr."""

    home: Path
    headless: bool = True
    executable: str | None = None
    args: tuple[str, ...] = field(default=(), repr=False)
    proxy: str | None = field(default=None, repr=False)
    profile: str | None = None
    connect: str | None = field(default=None, repr=False)
