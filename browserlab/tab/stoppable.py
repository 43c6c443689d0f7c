"""What lasts until `stop()`, or until the end of its `with` block."""

from typing import Self

from browserlab import loop


class Stoppable:
    async def astop(self) -> None:
        """`stop`, to be awaited."""
        raise NotImplementedError

    def stop(self) -> None:
        """End it. Stopping it again does nothing.

        >>> route = tab.block(type="image")
        >>> route.stop()
        """
        loop.run(self.astop())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.astop()
