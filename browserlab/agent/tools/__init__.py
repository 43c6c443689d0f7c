"""The tools, one subject to a module. Importing this records them all."""

from browserlab.agent.tools import acting, debugging, devices, everyday, going, people, reading, workflows

__all__ = ["acting", "debugging", "devices", "everyday", "going", "people", "reading", "workflows"]
