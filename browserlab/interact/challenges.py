"""Recognises a page's check for robots, so that a person can take over. Nothing here tries to pass one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from browserlab.cdp.session import Json

Kind = Literal["cloudflare", "recaptcha", "hcaptcha", "turnstile", "unbranded"]

_FRAMES: dict[Kind, re.Pattern[str]] = {
    "recaptcha": re.compile(r"/recaptcha/(api2|enterprise)/(anchor|bframe)(?!.*size=invisible)"),
    "hcaptcha": re.compile(r"^[^?#]*hcaptcha(?!.*checkbox-invisible)"),
    "turnstile": re.compile(r"^https?://challenges\.cloudflare\.com/|/cdn-cgi/challenge-platform/.*turnstile"),
    "unbranded": re.compile(r"^https?://[^/]*(captcha-delivery\.com|arkoselabs\.com|funcaptcha\.com|geetest\.com)/"),
}
_CLOUDFLARE_TITLE = re.compile(
    r"(just a moment|请稍候|un instant|nur einen moment|un momento)\s*(\.\.\.|…)|attention required! \| cloudflare",
    re.I,
)
_CHALLENGE_PHRASES = re.compile(
    r"(verify|verifying|confirm|prove|make sure)( that)? you('re|’re| are) (a |not a )?(human|robot|bot)"
    r"|are you a (human|robot)\?|i('m|’m| am) not a robot|unusual traffic"
    r"|checking (your browser|if the site connection)"
    r"|press (&|and) hold to confirm|(complete|solve) the (security check|captcha|challenge|puzzle)"
    r"|(enter|type) the characters you see|human verification|slide to verify"
    r"|bestätigen sie, dass sie (ein mensch|kein roboter)"
    r"|(êtes|n'êtes pas) un (humain|robot)|(eres|no eres) un (humano|robot)"
    r"|вы не робот|人机验证|人機驗證|安全验证|安全驗證|请完成.{0,8}验证|請完成.{0,8}驗證"
    r"|(拖动|按住|滑动|拖動).{0,6}(滑块|滑塊)|滑动验证"
    r"|异常流量|访问.{0,4}(异常|频繁)|(验证|确认|證明|证明|確認).{0,3}(是真人|不是机器人|不是機器人)"
    r"|ロボットではありません|로봇이 아닙니다",
    re.I,
)
# A page that says more than this is about such checks, and is not one.
_LONGEST_CHALLENGE = 900


@dataclass(frozen=True)
class Challenge:
    """A check for robots that the page is showing.

    >>> if tab.snapshot().challenge:
    ...     tab.hand_over("Solve the check, then hand back")
    """

    kind: Kind
    evidence: str

    def __str__(self) -> str:
        return f"{self.kind} check ({self.evidence}): a person must take over"


def recognise(title: str, signs: Json, frame_urls: Iterable[str], passages: Iterable[str]) -> Challenge | None:
    """`passages` are the words of the whole page, and of each dialog by itself."""
    passages, passed = list(passages), signs.get("passed", ())
    brief = [passage for passage in passages if len(passage.encode()) <= _LONGEST_CHALLENGE]
    if "cloudflare" in signs.get("shown", ()) or (_CLOUDFLARE_TITLE.fullmatch(title.strip()) and passages[0] in brief):
        return Challenge("cloudflare", "its waiting page")
    for kind in signs.get("shown", ()):
        if kind not in passed:
            return Challenge(kind, "its widget")
    for url in frame_urls:
        for kind, pattern in _FRAMES.items():
            if kind not in passed and pattern.search(url):
                return Challenge(kind, "its frame")
    if passed:
        return None
    for passage in brief:
        if phrase := _CHALLENGE_PHRASES.search(passage):
            return Challenge("cloudflare" if "cloudflare" in passage.lower() else "unbranded", f"it says {phrase[0]!r}")
    return None
