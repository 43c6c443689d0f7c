"""Settings: arguments over BROWSERLAB_* variables over settings.toml in the state folder."""

from browserlab.settings.file import ImportPreview, SettingsFile
from browserlab.settings.home import resolve_home
from browserlab.settings.model import Settings
from browserlab.settings.store import SettingsStore

__all__ = ["ImportPreview", "Settings", "SettingsFile", "SettingsStore", "resolve_home"]
