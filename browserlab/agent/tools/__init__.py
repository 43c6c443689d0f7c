"""The tools, one subject to a module. Importing this registers them all."""

from browserlab.agent.tools import (
    data,
    debugging,
    devices,
    groups,
    input,
    mocks,
    navigation,
    people,
    printing,
    reading,
    searching,
    sites,
    tables,
    users_browser,
    workflows,
)

__all__ = [
    "data",
    "debugging",
    "devices",
    "groups",
    "input",
    "mocks",
    "navigation",
    "people",
    "printing",
    "reading",
    "searching",
    "sites",
    "tables",
    "users_browser",
    "workflows",
]
