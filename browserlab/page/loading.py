"""Loading pages without their pictures, fonts and media, or without their scripts."""

from browserlab.cdp.session import Session
from browserlab.page.page import Page

_ASSET_TYPES = ("Image", "Font", "Media")
# Not SVG, which scripts also fetch as text.
_ASSET_ENDINGS = "png jpg jpeg gif webp avif ico bmp woff woff2 ttf otf eot mp4 webm mov mp3 m4a ogg wav"
_BLOCKED = [{"urlPattern": f"*://*:*/*.{ending}", "block": True} for ending in _ASSET_ENDINGS.split()]


async def restrict_loading(page: Page, *, assets: bool, scripts: bool) -> None:
    """For every document that the tab loads from now on, in frames too.

    The renderer itself drops an asset with a usual ending. Chromium cannot block by type, so only the other assets
    are paused, to be refused. A content security policy from a script would come after the first are requested.
    """

    def restrict(session: Session) -> None:
        if not assets:
            session.send("Network.setBlockedURLs", {"urls": [], "urlPatterns": _BLOCKED})
        if not scripts:
            session.send("Emulation.setScriptExecutionDisabled", {"value": True})

    for session in page.sessions:
        restrict(session)
    page.session_added.connect(restrict)
    if not assets:
        page.interception.refused_types = _ASSET_TYPES
        await page.interception.refresh()
    await page.catch_up()
