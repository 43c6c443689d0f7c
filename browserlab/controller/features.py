"""How the packages above the controller keep their state with a Lab or a tab, which knows nothing of them."""

from collections.abc import Callable
from typing import Any, Self, TypeVar

T = TypeVar("T")


class HasFeatures:
    def __init__(self) -> None:
        self._features: dict[object, Any] = {}

    def feature(self, kind: Callable[[Self], T]) -> T:
        """The one `kind(self)`, which is made on first use: `tab.feature(Pins)`."""
        if kind not in self._features:
            self._features[kind] = kind(self)
        feature: T = self._features[kind]
        return feature
