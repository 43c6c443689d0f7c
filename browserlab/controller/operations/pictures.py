"""Pictures."""

from browserlab.controller.operations import Operations


class Pictures(Operations):
    async def screenshot(self) -> None:
        raise NotImplementedError
