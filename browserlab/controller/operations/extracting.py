"""Extracting."""

from browserlab.controller.operations import Operations


class Extracting(Operations):
    async def table(self) -> None:
        raise NotImplementedError

    async def tables(self) -> None:
        raise NotImplementedError
