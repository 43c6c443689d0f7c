"""A real browser inside a Jupyter notebook.

>>> import browserlab as bl
>>> tab = bl.open("example.com")
>>> tab.snapshot()
"""

import importlib
from typing import TYPE_CHECKING, Any

from browserlab.annotations.model import Annotation
from browserlab.devices.descriptor import ReportDescriptor
from browserlab.devices.device import Device
from browserlab.devices.recording import DeviceRecording
from browserlab.devices.traffic import Report
from browserlab.devices.virtual import VirtualDevice
from browserlab.errors import (
    AgentError,
    AmbiguousTargetError,
    BrowserGoneError,
    BrowserlabError,
    BrowserlabWarning,
    DeadlineError,
    DeniedError,
    DescriptorError,
    DeviceError,
    DialogOpenError,
    ExpectationError,
    IncompleteError,
    InputError,
    InvalidArgumentError,
    LaunchError,
    NavigationError,
    NeverAppearedError,
    NoRowsError,
    NotActionableError,
    NotConnectedError,
    NotFoundError,
    ProfileInUseError,
    ProtocolError,
    ScriptError,
    SettingsError,
    StaleRefError,
    StorageError,
    TabClosedError,
    TabCrashedError,
    TooLargeError,
    UnsupportedError,
)
from browserlab.extract.article import Article
from browserlab.extract.engines import Engine
from browserlab.extract.payload import Response, read_file
from browserlab.guard.policy import Policy, acting_as
from browserlab.interact.elements import Element
from browserlab.interact.snapshot import Snapshot
from browserlab.interact.targets import by
from browserlab.lab.default import configure, default_lab, open
from browserlab.lab.lab import Lab
from browserlab.page.pictures import Screenshot
from browserlab.page.site_data import Login
from browserlab.tab.data.source import Source
from browserlab.tab.downloads import Download
from browserlab.tab.outcome import Dialog, Outcome
from browserlab.tab.tab import Tab

if TYPE_CHECKING:
    from browserlab.workflows.run import Run
    from browserlab.workflows.workflow import Workflow

__version__ = "0.1.0"

__all__ = [
    "AgentError",
    "AmbiguousTargetError",
    "Annotation",
    "Article",
    "BrowserGoneError",
    "BrowserlabError",
    "BrowserlabWarning",
    "DeadlineError",
    "DeniedError",
    "DescriptorError",
    "Device",
    "DeviceError",
    "DeviceRecording",
    "Dialog",
    "DialogOpenError",
    "Download",
    "Element",
    "Engine",
    "ExpectationError",
    "IncompleteError",
    "InputError",
    "InvalidArgumentError",
    "Lab",
    "LaunchError",
    "Login",
    "NavigationError",
    "NeverAppearedError",
    "NoRowsError",
    "NotActionableError",
    "NotConnectedError",
    "NotFoundError",
    "Outcome",
    "Policy",
    "ProfileInUseError",
    "ProtocolError",
    "Report",
    "ReportDescriptor",
    "Response",
    "Run",
    "Screenshot",
    "ScriptError",
    "SettingsError",
    "Snapshot",
    "Source",
    "StaleRefError",
    "StorageError",
    "Tab",
    "TabClosedError",
    "TabCrashedError",
    "TooLargeError",
    "UnsupportedError",
    "VirtualDevice",
    "Workflow",
    "acting_as",
    "by",
    "configure",
    "default_lab",
    "open",
    "read_file",
]


def __getattr__(name: str) -> Any:
    """Workflows are loaded on first use."""
    if name not in ("Run", "Workflow"):
        raise AttributeError(f"module 'browserlab' has no attribute {name!r}")
    return getattr(importlib.import_module(f"browserlab.workflows.{name.lower()}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
