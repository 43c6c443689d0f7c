"""Custom elements whose role and state are known only to the browser's accessibility tree."""

from browserlab.errors import DeniedError
from browserlab.interact.elements import Node

_ROLES_OF_FIELDS = ("textbox", "searchbox", "spinbutton", "combobox", "listbox")


async def read_states(node: Node) -> None:
    """Tell the page scripts which custom elements at a node are checkable, and whether they are checked now."""
    if node.element.role in _ROLES_OF_FIELDS:
        return
    frame = node.frame
    checkables = []
    for element_id in await frame.run("customControlsAt", node.id):
        backend_id = await frame.run("nodeOfId", element_id)
        if backend_id is None:
            continue
        try:
            described = await frame.accessibility_of(backend_id)
        except DeniedError:  # The extension does not relay it, so these stay plain elements there.
            return
        states = {each["name"]: each["value"].get("value") for each in described.get("properties", [])}
        if "checked" in states:
            checkables.append({"id": element_id, "role": described["role"]["value"], "checked": states["checked"]})
    if checkables:
        await frame.run("noteCustomCheckables", checkables)
