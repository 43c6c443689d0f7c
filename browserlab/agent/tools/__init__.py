"""The tools, one subject to a module. Importing this registers them all."""

from browserlab.agent.tools import debugging, devices, input, navigation, people, reading, users_browser, workflows

__all__ = ["debugging", "devices", "input", "navigation", "people", "reading", "users_browser", "workflows"]
