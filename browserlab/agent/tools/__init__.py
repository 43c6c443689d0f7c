"""The tools, one subject to a module. Importing this records them all."""

from browserlab.agent.tools import acting, debugging, devices, everyday, going, people, reading

__all__ = ["acting", "debugging", "devices", "everyday", "going", "people", "reading"]
