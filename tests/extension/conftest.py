import pytest

from tests.everyday import paired_lab, until


@pytest.fixture(scope="module")
def paired(tmp_path_factory):
    with paired_lab(tmp_path_factory.mktemp("paired")) as pair:
        yield pair


@pytest.fixture
def lab(paired):
    return paired[0]


@pytest.fixture
def user(paired, site):
    """They have allowed `site.url`, and nothing else."""
    lab, user = paired
    user.hands.open(
        site.page("<title>Theirs</title><h1>Own tab</h1><input><button onclick='this.append(1)'>Go</button>"),
        name="own",
    )
    user.press("Allow all open tabs")
    yield user
    lab.configure(policy=None, approve=None)
    for tab in lab.tabs():
        tab.close() if tab._state.browser_name == "lab" else tab.detach()
    user.popup.eval(
        "chrome.storage.local.remove(['sites', 'logins', 'everywhere', 'input', 'mayOpen', 'mayClose', 'paused'])"
    )
    for tab in user.hands.tabs()[1:]:
        tab.close()
    for each in user.targets():
        if "popup.html" not in each["url"]:
            user.command("Target.closeTarget", targetId=each["targetId"])
    # The reply comes before the tab has gone.
    until(lambda: len(user.targets()) == 1)
