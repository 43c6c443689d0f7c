"""Gives each task to the model once, and prints its steps and the score."""

import contextlib
import json
import os
import tempfile
import time

import browserlab as bl
from tests.real_model.install import MODEL, QUANTISATION, install
from tests.real_model.server import llama_server
from tests.real_model.tasks import TASKS, Shop
from tests.site import LOOPBACK_ONLY

TOOLS = ["browser_open", "browser_snapshot", "browser_read", "browser_click", "browser_type"]
MAX_STEPS = 5


def attempt(task, base_url):
    """A task is passed if the shop's data show it done, and the agent ends with an answer and not an error."""
    with (
        contextlib.closing(Shop()) as shop,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        bl.Lab(home=home, args=[LOOPBACK_ONLY], policy=bl.Policy(allow=[shop.url])) as lab,
    ):
        if task.open_page:
            lab.open(shop.url + task.open_page)
        agent = lab.agent(MODEL, base_url=base_url, groups=TOOLS, max_steps=MAX_STEPS)
        started = time.monotonic()
        try:
            answer = agent.run(task.words.format(url=shop.url))
            is_passed = task.is_done(shop, answer)
        except bl.AgentError as error:
            answer, is_passed = f"AgentError: {error}", False
        print(f"\n{task.name}: {'passed' if is_passed else 'FAILED'} in {time.monotonic() - started:.0f} s")
        print(f"  {agent.usage}\n  steps: {agent.steps}\n  the shop got: {shop.requests}")
        print(f"  answer: {json.dumps(answer)}", flush=True)
        return is_passed


def main():
    # The Lab must not find the developer's own keyring.
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    install()
    with llama_server() as base_url:
        passed = [task for task in TASKS if attempt(task, base_url)]
    print(f"\n{MODEL} ({QUANTISATION}) passed {len(passed)} of {len(TASKS)} tasks.")


if __name__ == "__main__":
    main()
