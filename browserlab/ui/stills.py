"""Shows a widget with a static stand-in, which is what a saved notebook keeps."""

from typing import Any

from IPython.display import display

from browserlab.ui.widget import Widget

# A widget cannot change its own output, and JupyterLab prefers a dead widget to a picture in the same output. So there
# are three: the widget, this style, and the stand-in. The style shows the first while it is alive and the last if not.
_SWITCH = (
    '<span class="bl-switch"></span><style>'
    ".jp-OutputArea-child:has(.bl-switch),"
    ".jp-OutputArea-child:has(+ .jp-OutputArea-child .bl-switch):not(:has(.bl-widget)),"
    ".jp-OutputArea-child:has(.bl-widget) + .jp-OutputArea-child:has(.bl-switch) + .jp-OutputArea-child"
    "{display:none}</style>"
)


def show_with_still(widget: Widget, still: dict[str, Any]) -> None:
    """`still` is a MIME bundle."""
    view = {
        "application/vnd.jupyter.widget-view+json": {
            "version_major": 2,
            "version_minor": 1,
            "model_id": widget.model_id,
        }
    }
    for bundle in (view | {"text/plain": ""}, {"text/html": _SWITCH, "text/plain": ""}, still):
        display(bundle, raw=True)  # type: ignore[no-untyped-call]
