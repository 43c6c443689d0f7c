"""The browser's command line."""

import os
import platform
import sys

from browserlab.browsers.options import LaunchOptions
from browserlab.browsers.proxy import parse_proxy
from browserlab.errors import InvalidArgumentError, LaunchError

_ALWAYS = (
    "--no-startup-window",
    # Backs up the profile's preference that keeps session cookies, which macOS and Windows builds may reset.
    "--restore-last-session",
    # No first-run pages, prompts or traffic of the browser's own.
    "--no-first-run",
    "--no-default-browser-check",
    "--no-service-autorun",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-field-trial-config",
    "--disable-search-engine-choice-screen",
    "--disable-sync",
    "--hide-crash-restore-bubble",
    "--metrics-recording-only",
    "--password-store=basic",
    "--use-mock-keychain",
    # A tab that nobody looks at runs like one in front.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--disable-hang-monitor",
    # Going back loads a document, with the usual events.
    "--disable-back-forward-cache",
    "--disable-popup-blocking",
    "--disable-prompt-on-repost",
    "--allow-pre-commit-input",
    # The same page gives the same pixels. A curve that is repainted in part is smoothed a little differently.
    "--force-color-profile=srgb",
    "--disable-partial-raster",
    # Edge would otherwise start a second process and end the one that we watch.
    "--edge-skip-compat-layer-relaunch",
    # So would Chrome on Windows, when it is started from an elevated terminal.
    "--do-not-de-elevate",
)
_HEADLESS = (
    "--headless=new",
    "--mute-audio",
    # A picture of the whole page takes the scroll bar away until the next layout, which would shift what it shows.
    "--hide-scrollbars",
    # With no mouse attached, pages would be told of a device that cannot hover and show their touch layout.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
)
_DISABLED_FEATURES = (
    "AutofillServerCommunication",
    "DestroyProfileOnBrowserClose",
    "DialMediaRouteProvider",
    "GlobalMediaControls",
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    "LensOverlay",
    "MediaRouter",
    "OptimizationHints",
    "PaintHolding",
    "Translate",
    # It makes a new frame and compositor for each document, which costs a seventh of a light page's load.
    "RenderDocument",
    # Each of these loads a page of the browser's own, in a further process, for every window.
    "PreloadTopChromeWebUI",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
)
# The browser reads only the last of a repeated switch, so these lists are joined into one.
_LISTS = ("--disable-features", "--enable-features", "--blink-settings")


def flags(options: LaunchOptions) -> list[str]:
    """Our switches, then the user's, which so win. The profile and the debugging channel are added at launch."""
    given = {arg.partition("=")[0] for arg in options.args}
    if "--user-data-dir" in given:
        raise InvalidArgumentError(
            'args has --user-data-dir, but browserlab chooses that folder. Pass profile="name" to keep logins, '
            "or connect= to use a browser that you started."
        )
    if stray := [number for number, arg in enumerate(options.args, 1) if not arg.startswith("-") or "\0" in arg]:
        raise InvalidArgumentError(f'item {stray[0]} of args is not a switch. Write each one like "--lang=de".')
    ours = [*_ALWAYS, f"--disable-features={','.join(_DISABLED_FEATURES)}"]
    ours += _HEADLESS if options.headless else _window_flags(given)
    if sys.platform != "win32" and os.geteuid() == 0:
        ours.append("--no-sandbox")
    if options.proxy:
        ours.append(f"--proxy-server={parse_proxy(options.proxy).server}")
    return _merged(ours, options.args)


def _window_flags(given: set[str]) -> list[str]:
    if platform.system() != "Linux" or os.environ.get("DISPLAY") or given & {"--ozone-platform", "--display"}:
        return []
    if os.environ.get("WAYLAND_DISPLAY"):
        return ["--ozone-platform=wayland"]
    raise LaunchError(
        "headless=False needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set. "
        "Use headless=True and watch the tab in the notebook, or start Jupyter under `xvfb-run`."
    )


def _merged(ours: list[str], theirs: tuple[str, ...]) -> list[str]:
    lists: dict[str, list[str]] = {name: [] for name in _LISTS}
    others = []
    for arg in (*ours, *theirs):
        name, _, value = arg.partition("=")
        if name in lists:
            lists[name] += filter(None, value.split(","))
        else:
            others.append(arg)
    # Disabling beats enabling, so what the user enables must leave our list.
    enabled = {feature.partition(":")[0] for feature in lists["--enable-features"]} & set(_DISABLED_FEATURES)
    lists["--disable-features"] = [feature for feature in lists["--disable-features"] if feature not in enabled]
    return [*(f"{name}={','.join(values)}" for name, values in lists.items() if values), *others]
