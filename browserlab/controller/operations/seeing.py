"""Seeing."""

from browserlab.controller.operations import Operations


class Seeing(Operations):
    async def snapshot(self) -> None:
        raise NotImplementedError

    async def find(self) -> None:
        raise NotImplementedError

    async def inspect(self) -> None:
        raise NotImplementedError

    async def state(self) -> None:
        raise NotImplementedError
