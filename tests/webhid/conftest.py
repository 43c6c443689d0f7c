import pytest

from browserlab.webhid.device_state import DeviceState
from tests.devices.samples import PAGE, echoing


@pytest.fixture
def tab(lab, show):
    tab = show(PAGE)
    tab.hid.observe()
    tab.hid.traffic(clear=True)
    yield tab
    tab.hid.on_chooser(None)
    lab.configure(policy=None, approve=None)
    lab._state.feature(DeviceState).decoders.clear()


@pytest.fixture
def pad(tab):
    """The page has it open, as `d`."""
    tab.hid.attach(pad := echoing())
    tab.eval("opened()")
    return pad
