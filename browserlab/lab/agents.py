"""What `lab.agent` and `lab.chat` return."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from browserlab import context, loop, marimo_cells
from browserlab.agent.conversation import Conversation, Usage
from browserlab.agent.rows import FrameResult, Result, SchemaResult
from browserlab.blocking import blocking
from browserlab.errors import InvalidArgumentError
from browserlab.lab.front_end import shows_widgets

if TYPE_CHECKING:
    import pandas as pd
    from pydantic import BaseModel

    from browserlab.ui.chat import ChatPanel


class _HasConversation:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation

    @property
    def usage(self) -> Usage:
        """Steps, requests and tokens: of the latest task, or of a chat since it was opened.

        >>> agent.usage.input_tokens
        """
        return self._conversation.usage

    @property
    def frames(self) -> "dict[str, pd.DataFrame]":
        """The whole of each table that it has read.

        >>> list(agent.frames.values())[-1]
        """
        return self._conversation.tools.frames

    @property
    def steps(self) -> list[str]:
        """What it has done, in plain words.

        >>> agent.steps[-1]
        """
        return [each["text"] for each in self._conversation.transcript.entries if each["kind"] == "step"]


class AsyncAgent:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation

    @loop.on_core
    async def run(
        self,
        task: str,
        *,
        frame: bool = False,
        columns: Sequence[str] | None = None,
        schema: "type[BaseModel] | None" = None,
        show: bool = True,
    ) -> "str | pd.DataFrame | list[Any]":
        """Carry out a task, and return the answer. Interrupt stops it.

        Args:
            task: What to do, in words.
            frame: Answer with a DataFrame in place of text.
            columns: The columns of that DataFrame. They imply `frame`.
            schema: A pydantic model of one row. The answer is then a list of its instances.
            show: In a notebook, show its steps beside the live view.

        Raises:
            AgentError: The model failed, or the agent used up its steps, was in a loop or gave no valid rows.
            InvalidArgumentError: `schema` is no pydantic model, or comes with `frame` or `columns`.

        >>> agent.run("Which kettle is the cheapest?")
        >>> agent.run("List the kettles", columns=["name", "price"])
        >>> agent.run("List the kettles", schema=Kettle)
        """
        conversation = self._conversation
        wanted = [columns] if isinstance(columns, str) else list(columns or ())
        rows: Result | None = None
        if schema is not None:
            if frame or wanted:
                raise InvalidArgumentError("schema= gives a list, and frame= or columns= a DataFrame. Pass only one.")
            rows = SchemaResult(conversation.tools.frames, schema)
        elif frame or wanted:
            rows = FrameResult(conversation.tools.frames, wanted)
        conversation.start_over()
        if show and shows_widgets():
            await loop.done_in_caller(lambda: _panel(conversation).show())
        answer: str | pd.DataFrame | list[Any] = await conversation.send(task, rows=rows)
        return answer


class Agent(_HasConversation):
    """A model with the Lab's tools, under its policy. Each task starts afresh.

    >>> lab.agent("openai:gpt-6.2-sol").run("Find the price of the copper kettle on example.com")
    """

    def __init__(self, conversation: Conversation) -> None:
        super().__init__(conversation)
        self.aio = AsyncAgent(conversation)

    run = blocking(AsyncAgent.run)

    def __repr__(self) -> str:
        return "<Agent>"


class AsyncChat:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._panel: ChatPanel | None = None

    @loop.on_core
    async def send(self, text: str, *, screenshot: bool = False, annotations: bool = False) -> str:
        """Write to it from code, and get its reply.

        Args:
            text: The message.
            screenshot: Attach the current screenshot.
            annotations: Attach the submitted annotations.

        Raises:
            AgentError: The model could not be reached, or the agent used up its steps.

        >>> chat.send("Why is this button pale?", screenshot=True)
        """
        shown = self._panel if self._panel and self._panel.has_appeared else context.current().front_end
        with context.changed(front_end=shown):
            return str(await self._conversation.send(text, screenshot=screenshot, annotations=annotations))


class Chat(_HasConversation):
    """A saved conversation with an agent. As a cell's value it is a widget to talk in.

    >>> lab.chat("openai:gpt-6.2-sol")
    """

    def __init__(self, conversation: Conversation) -> None:
        super().__init__(conversation)
        self.aio = AsyncChat(conversation)

    @property
    def id(self) -> str:
        """What `lab.chat(model, resume=...)` takes.

        >>> lab.chat(model, resume=chat.id)
        """
        return self._conversation.transcript.id

    send = blocking(AsyncChat.send)

    def view(self) -> "ChatPanel":
        """The conversation alone as a widget, to place in a layout.

        >>> ipywidgets.VBox([chat.view(), tab.view()])
        """
        self.aio._panel = self.aio._panel or _panel(self._conversation)
        return self.aio._panel

    def _ipython_display_(self) -> None:
        self.view().show()

    _display_ = marimo_cells.output_of

    def __repr__(self) -> str:
        return "<Chat>"


def _panel(conversation: Conversation) -> "ChatPanel":
    from browserlab.ui.chat import ChatPanel

    return ChatPanel(conversation)
