"""Keeps a question answerable on a notebook's page that has lost its output.

After a reload JupyterLab shows no more output of a cell that was running or queued, and restores no widget until the
kernel is idle. It still takes new widget models, and a floating relay needs no output.
"""

import asyncio

from IPython.core.getipython import get_ipython

from browserlab import context, loop
from browserlab.controller.questions import Question
from browserlab.ui import kernel_tap
from browserlab.ui.relay import Relay
from browserlab.ui.widget import Widget

# A widget that has not drawn itself by then may be in an output that goes nowhere.
_APPEARING_SECONDS = 2


def keep_answerable(widget: Widget, question: Question) -> None:
    """Until the question is settled, every page of the notebook shows the widget. Call it on the core's loop."""
    if question.verdict is not None or not hasattr(get_ipython(), "kernel"):
        return
    core = asyncio.get_running_loop()
    floating: list[Relay] = []

    def close_floating() -> None:
        while floating:
            floating.pop().close()

    def float_anew() -> None:
        close_floating()
        if question.verdict is None and widget.comm is not None:
            floating.append(Relay(widget, floats=True, yields_to=widget.model_id))

    def float_unless_shown() -> None:
        if not (widget.has_appeared or floating):
            float_anew()

    def on_page_load() -> None:
        loop.core_loop().call_soon_threadsafe(float_anew, context=context.of_lab())

    def stop(_: None) -> None:
        kernel_tap.page_load_listeners.remove(on_page_load)
        close_floating()

    kernel_tap.page_load_listeners.append(on_page_load)
    core.call_later(_APPEARING_SECONDS, float_unless_shown)
    question.settled.connect(stop)
