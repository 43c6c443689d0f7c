"""Which keys, parameters and labels announce a secret."""

import re
from functools import lru_cache

_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=\D)(?=\d)|(?<=\d)(?=\D)|[\W_]+")
# Found anywhere, once separators are gone: "newpassword2", "X-Api-Key".
_FRAGMENT = re.compile(
    r"passw(or)?[dt]|passphrase|passcode|passkey|secret(?!ar)|token(?!i[sz]|s)|credential|authori[sz]ation|cookie"
    r"|(api|access|private|auth|app|license|licence|encryption|signing|master|ssh)key|sess(ion)?(id|key)|[cx]srf"
    r"|(credit|debit)card|cardn(um|o$)|ccnum|socialsecurity|securityanswer|seedphrase|recoveryphrase|mnemonic"
    r"|(security|verification|onetime|recovery|backup|access|auth|authentication|authenticator|sms|login|factor)code"
    r"|codeverifier|saml(response|request)|clientassertion|connectionstring|2fa(?![0-9a-f])"
    r"|kennwort|motdepasse|contrase[nñ]a|wachtwoord|l[oö]senord|salasana|has[lł]o|пароль|密码|密碼|パスワード|비밀번호"
)
# Only as whole words: "pin" but not "shipping", "auth" but not "author".
_WORD = re.compile(
    r"pass|pw|pwd|psw|pswd|pin|pincode|[th]?otp|mfa|o?auth|jwt|bearer|sig|signature|hmac|sid|cvv|cvc|csc|ssn|creds"
    r"|senha|heslo|parola|tokens"
)
_COUNTED = re.compile(r"(max|min|num|n|total|input|output|prompt|completion)tokens")
_PLAIN_KEY = re.compile(r"sort|primary|foreign|cache|storage|public|row|group|hot|shortcut|ctrl|alt|shift|meta|virtual")


def looks_secret(name: str) -> bool:
    """Whether a key, name or label announces a secret: "apiKey" and "PIN" do, "keys" and "author" do not."""
    return _looks_secret(name if len(name) <= 400 else f"{name[:200]} {name[-200:]}")


def looks_secret_in_url(name: str) -> bool:
    """The same for a URL's parameter, where "key" is an API key and "code" completes a login."""
    return name.lower() in ("key", "code", "ticket", "assertion") or looks_secret(name)


@lru_cache(maxsize=2048)
def _looks_secret(name: str) -> bool:
    words = [word.lower() for word in _BOUNDARY.split(name) if word]
    joined = "".join(words)
    if not words or _COUNTED.fullmatch(joined):
        return False
    if _FRAGMENT.search(joined) or words[-1] == "session" or any(map(_WORD.fullmatch, words)):
        return True
    if re.fullmatch(r"(user|db|admin|new|old|login)(pass|pwd?)\d*", joined) or _WORD.fullmatch(joined):
        return True
    return len(words) > 1 and words[-1] == "key" and not _PLAIN_KEY.fullmatch(words[-2])
