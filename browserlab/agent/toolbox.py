"""A Lab's tools, in each form that agent libraries take."""

import contextlib
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib import resources
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin

import browserlab.agent.tools  # noqa: F401 - importing it registers the tools.
from browserlab import loop
from browserlab.agent.answers import Answer
from browserlab.agent.definition import ADVANCED, TOOLS, Tool
from browserlab.agent.runner import ToolRunner
from browserlab.agent.session import ToolSession
from browserlab.cdp.session import Json
from browserlab.controller.lab_state import LabState
from browserlab.controller.sessions import check_session_name
from browserlab.errors import InvalidArgumentError, UnsupportedError

if TYPE_CHECKING:
    import pandas as pd
    from pydantic_ai.toolsets import FunctionToolset

Groups = str | Iterable[str] | None

DEFAULT_GROUPS = ["core", "input", "data", "debug", "notes", "groups"]


class AsyncTools:
    def __init__(self, runner: ToolRunner) -> None:
        self._runner = runner

    @loop.on_core
    async def call(self, name: str, arguments: Mapping[str, Any] | str | None = None) -> Answer:
        """`Tools.call`, to be awaited.

        >>> await tools.aio.call("browser_snapshot")
        """
        return await self._runner.run(name, arguments)


class Tools:
    """The tools that a model gets. Its calls pass the Lab's policy, and go into its audit log.

    >>> tools = lab.tools()
    >>> tools.call("browser_open", {"url": "example.com"})
    """

    def __init__(self, lab: LabState, groups: Groups = None, session: str | None = None) -> None:
        check_session_name(session)
        tools = chosen(groups)
        state = ToolSession(lab, tools, session)
        state.shows_advanced = any(each.shows_advanced for each in tools.values())
        self._runner = ToolRunner(state, lambda: self.records)
        self.aio = AsyncTools(self._runner)

    @property
    def records(self) -> dict[str, Tool]:
        """With the tool that runs workflows, each saved one is a tool too."""
        own = {name: TOOLS[name] for name in self._runner.session.tools}
        if self._runner.session.shows_advanced:
            own = {name: each.with_advanced for name, each in own.items()}
        if "browser_workflow_run" not in own:
            return own
        from browserlab.agent.saved_tools import saved_tools

        return own | saved_tools(self._runner.session.lab)

    @property
    def names(self) -> list[str]:
        """Of the tools that a model is told of.

        >>> lab.tools("all").names
        """
        return list(self.records)

    @property
    def frames(self) -> "dict[str, pd.DataFrame]":
        """The whole of each table that a tool has read, by the name in its answer.

        >>> list(tools.frames.values())[-1]
        """
        return self._runner.session.frames

    @property
    def guide(self) -> str:
        """A short system prompt on how to use them.

        >>> messages = [{"role": "system", "content": tools.guide}]
        """
        return skill().split("---\n", 2)[2].strip()

    def call(self, name: str, arguments: Mapping[str, Any] | str | None = None) -> Answer:
        """Run a tool. A failure is not raised: it is an answer whose "ok" is false.

        Args:
            name: The tool's name.
            arguments: A dict, or JSON.

        >>> tools.call("browser_click", {"target": "e12"})["text"]
        """
        return loop.run(self.aio.call(name, arguments))

    def functions(self, *, aio: bool = False) -> list[Callable[..., Any]]:
        """A typed, documented function for each tool.

        Args:
            aio: Give functions to be awaited, in place of blocking ones.

        >>> by_name = {function.__name__: function for function in tools.functions()}
        """
        return [_function(each, self, aio) for each in self.records.values()]

    def openai(self, *, responses: bool = False) -> list[Json]:
        """Their schemas, for `tools=` of OpenAI's Chat Completions or Responses.

        Args:
            responses: Give the form that the Responses API takes.

        >>> client.chat.completions.create(model=model, messages=messages, tools=tools.openai())
        >>> client.responses.create(model=model, input=messages, tools=tools.openai(responses=True))
        """
        functions = [
            {"name": name, "description": each.description, "parameters": each.schema}
            for name, each in self.records.items()
        ]
        if responses:
            # Responses is strict by default, which makes every optional parameter a required one.
            return [{"type": "function", **each, "strict": False} for each in functions]
        return [{"type": "function", "function": each} for each in functions]

    def anthropic(self) -> list[Json]:
        """Their schemas, for `tools=` of Anthropic's messages.

        >>> client.messages.create(model=model, max_tokens=1024, messages=messages, tools=tools.anthropic())
        """
        return [
            {"name": name, "description": each.description, "input_schema": each.schema}
            for name, each in self.records.items()
        ]

    def pydantic_ai(self) -> "FunctionToolset[Any]":
        """A toolset, which also passes screenshots on as pictures.

        >>> pydantic_ai.Agent(model, toolsets=[tools.pydantic_ai()], instructions=tools.guide)
        """
        with needs_extra():
            from browserlab.agent.models import toolset

        return toolset(lambda: self.records.values(), self.aio.call)

    def __repr__(self) -> str:
        return f"<Tools: {', '.join(name.removeprefix('browser_') for name in self.records)}>"


def chosen(groups: Groups) -> dict[str, Tool]:
    known = [*dict.fromkeys(each.group for each in TOOLS.values())]
    if groups is None:
        groups = "default"
    wanted = [groups] if isinstance(groups, str) else list(groups)
    sets = {"default": DEFAULT_GROUPS, "all": known}
    picked = {group for each in wanted for group in sets.get(each, [each])}
    if unknown := picked - set(known) - set(TOOLS):
        raise InvalidArgumentError(
            f"{unknown.pop()!r} is no group or tool. The groups are {', '.join([*sets, *known])}."
        )
    tools = {name: each for name, each in TOOLS.items() if picked & {name, each.group}}
    return {name: each.with_advanced for name, each in tools.items()} if ADVANCED in picked else tools


@contextlib.contextmanager
def needs_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise UnsupportedError(
            f'the package {error.name} is missing. Install it with pip install "browserlab[agent]".'
        ) from None


def _function(tool: Tool, tools: Tools, aio: bool) -> Callable[..., Any]:
    parameters = [each.replace(annotation=_plain(each.annotation)) for each in tool.parameters]

    def named(args: tuple[Any, ...], kwargs: Json) -> Json:
        return dict(zip((each.name for each in parameters), args, strict=False)) | kwargs

    def blocking(*args: Any, **kwargs: Any) -> Json:
        return tools.call(tool.name, named(args, kwargs))

    async def awaitable(*args: Any, **kwargs: Any) -> Json:
        return await tools.aio.call(tool.name, named(args, kwargs))

    function: Any = awaitable if aio else blocking
    function.__name__ = function.__qualname__ = tool.name
    function.__doc__ = tool.description
    function.__signature__ = inspect.Signature(parameters, return_annotation=Json)
    function.__annotations__ = {each.name: each.annotation for each in parameters} | {"return": Json}
    return function  # type: ignore[no-any-return]


def _plain(annotation: Any) -> Any:
    """Without our validators, which a library would apply a second time."""
    if get_origin(annotation) is Annotated:
        return get_args(annotation)[0]
    return _plain(get_args(annotation)[0]) | None if type(None) in get_args(annotation) else annotation


def skill() -> str:
    """The guide for a model, with its front matter."""
    return resources.files(__package__).joinpath("SKILL.md").read_text(encoding="utf-8")
