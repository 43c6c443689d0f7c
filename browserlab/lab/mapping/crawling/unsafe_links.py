"""Tells links that sign out or delete, by their address and their words. In doubt a link is unsafe."""

import re
from collections.abc import Sequence
from urllib.parse import parse_qsl, unquote, urlsplit

from browserlab.lab.mapping.crawling.skipped import Reason

_SIGNS_OUT = (
    r"(log|sign) ?(me )?(out|off)|(end|close|kill) session|disconnect|abmelden|abmeldung|ausloggen|(se )?déconnecter"
    r"|d[ée]connexion|(cerrar|finalizar) (la )?sesi[óo]n|salir|desconectar(se)?|sair|(terminar|encerrar) sess[ãa]o"
    r"|esci|disconnetti(ti)?|uitloggen|afmelden|logga ut|logg ut|log ud|kirjaudu ulos|wyloguj|odhlásit|kijelentkezés"
    r"|çıkış|keluar|đăng xuất|выйти|выход|вийти|αποσύνδεση|تسجيل الخروج|התנתק"
)
_DELETES = (
    r"delete(link|all)?|remove|destroy|erase|purge|trash|wipe|revoke|deactivate|unsubscribe|discard"
    r"|(cancel|close) (my |this |your )?(account|order|subscription|booking)|(empty|clear) (cart|basket|all)"
    r"|l(ö|oe)schen|entfernen|supprimer|effacer|eliminar|borrar|excluir|apagar|remover|elimina|cancella|rimuovi"
    r"|verwijder(en)?|radera|ta bort|slett?|poista|usuń|smazat|odstranit|törlés|sil|hapus|xóa|удалить|видалити"
    r"|διαγραφή|حذف|מחק"
)
# The second part of each is for scripts without spaces between words.
_VERBS = {
    Reason.SIGNS_OUT: re.compile(rf"\b({_SIGNS_OUT})\b|ログアウト|サインアウト|退出|登出|注销|註銷|로그아웃"),
    Reason.DELETES: re.compile(rf"\b({_DELETES})\b|削除|删除|刪除|移除|삭제"),
}
_SHORT_FOR_DELETE = re.compile(r"(^|[/=])(del|rm)(\.php|\.aspx?)?(/\d|\?|&|$)|[?&](del|rm)=")
_QUESTION = re.compile(r"(how|why|what|when|about|wie|warum|comment (se|faire)|pourquoi|c[óo]mo|come|hoe|как)\b")
_TEXT_FIELDS = frozenset(("q", "query", "search", "s", "tag", "title", "next", "redirect", "return", "returnurl"))
_WORDS_OF_A_HEADLINE = 4


def danger_in_address(url: str, folder: str = "/") -> Reason | None:
    """The name of the folder that the user has asked for does not count."""
    parts = urlsplit(url)
    fields = parse_qsl(parts.query, keep_blank_values=True)
    values = [value for name, value in fields if name.lower() not in _TEXT_FIELDS]
    segments = unquote(f"{parts.path.removeprefix(folder)}/{parts.fragment}").split("/")
    for piece in [*segments, *(name for name, _ in fields), *values]:
        if danger := _danger_in(_words_of(piece), may_be_headline=True):
            return danger
    is_short_for_delete = parts.query or parts.path.rstrip("/")[-1:].isdecimal()
    return Reason.DELETES if is_short_for_delete and _SHORT_FOR_DELETE.search(f"{parts.path}?{parts.query}") else None


def danger_in_labels(labels: Sequence[str], url: str) -> Reason | None:
    """The words of a link may be an article's headline only if its address reads as one too."""
    parts = urlsplit(url)
    is_section = not (parts.query or parts.fragment.startswith(("/", "!")))
    if is_section and _danger_in(_words_of(unquote(parts.fragment)), may_be_headline=False):
        return None  # The words are a heading's, as in files.html#delete.
    name = _words_of(unquote(parts.path).rstrip("/").rpartition("/")[2])
    is_article = not parts.query and len(name.split()) >= _WORDS_OF_A_HEADLINE
    dangers = (_danger_in(_words_of(label), may_be_headline=is_article) for label in labels)
    return next(filter(None, dangers), None)


def _danger_in(words: str, *, may_be_headline: bool) -> Reason | None:
    if _QUESTION.match(words):
        return None
    is_headline = may_be_headline and len(words.split()) >= _WORDS_OF_A_HEADLINE
    for danger, verbs in _VERBS.items():
        if verbs.match(words) if is_headline else verbs.search(words):
            return danger
    return None


def _words_of(text: str) -> str:
    """The same for "deleteUser.php", "delete_user" and "Delete user 7!"."""
    text = re.sub(r"\.(html?|php|aspx?|jsp|do|action|cgi)$", "", text[:300])
    return " ".join(re.split(r"[\s\d!-/:-@\[-`{-~]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())).strip()
