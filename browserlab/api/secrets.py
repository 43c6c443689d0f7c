"""`lab.secrets` as people type it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from browserlab.blocking import blocking
from browserlab.controller.secrets import AsyncSecrets

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.ui.secret_list import SecretList


class Secrets:
    """Logins that `tab.login` fills by name. No method gives a password back. As a cell's value it is a form.

    >>> lab.secrets.add("shop", origin="https://shop.example.com", username="ann")
    >>> tab.login("shop", submit=True)
    """

    def __init__(self, aio: AsyncSecrets) -> None:
        self.aio = aio

    add = blocking(AsyncSecrets.add)
    change = blocking(AsyncSecrets.change)
    delete = blocking(AsyncSecrets.delete)
    list = blocking(AsyncSecrets.list)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each.

        >>> lab.secrets.to_frame()
        """
        import pandas as pd

        return pd.DataFrame(self.list(), columns=["name", "origin", "username", "kept"])

    def view(self) -> "SecretList":
        """The form as a widget, to place in a layout.

        >>> lab.secrets.view()
        """
        from browserlab.ui.secret_list import list_of

        return list_of(self.aio)

    def __iter__(self) -> Iterator[str]:
        return (each["name"] for each in self.list())

    def __repr__(self) -> str:
        return f"<Secrets: {', '.join(self) or 'none'}>"

    def _ipython_display_(self) -> None:
        self.view().show()
