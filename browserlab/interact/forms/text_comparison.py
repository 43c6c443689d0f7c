"""Whether what a field holds is what was typed, allowing for the page's formatting."""

import re
import unicodedata

_NUMBER = re.compile(r"(-?)\d*(?:[.,](\d+))?(?<=\d)")


def agrees(typed: str, held: str) -> bool:
    """Masks add and drop punctuation, change case and complete words. They must not lose a letter, digit or sign."""
    if number := _NUMBER.fullmatch(typed.strip()):
        sign, fraction = number.groups()
        if sign and not re.search(r"[-−(]", held):
            return False
        # 12.5 in a field that takes only digits becomes 125. Three digits may be thousands.
        if fraction and len(fraction) != 3 and not re.search("[.,]", held):
            return False
    if wanted := essence(typed):
        return wanted in essence(held)
    return "".join(typed.split()) in "".join(held.split())


def replaced(typed: str, held: str, before: str) -> bool:
    """Whether typing over a field's text worked. It is stricter than `agrees`, since 5 is also found in 50."""
    if held == before and essence(held) != essence(typed) and not _NUMBER.fullmatch(typed.strip()):
        return False
    if _NUMBER.fullmatch(typed.strip()) and not re.search(r"[^\W\d_]|\+", held):
        # A plain number must keep its digits, apart from zeros at its start and at the end of its fraction.
        digits = {essence(each).lstrip("0") for each in (held, re.sub(r"[.,]0+\D*$|(?<=[.,]\d)0+\D*$", "", held))}
        if not digits & {essence(each).lstrip("0") for each in (typed, re.sub(r"[.,]0+$", "", typed))}:
            return False
    return agrees(typed, held)


def essence(text: str) -> str:
    """The letters, digits and pictures of a text."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(each for each in folded if each.isalnum() or unicodedata.category(each) == "So")
