"""Chooses the pictures that show a page before and after each step, and says where they show more or less."""

import bisect
from typing import NamedTuple

from browserlab.interact.elements import Box
from browserlab.trace.events import may_cause_events
from browserlab.trace.film import Film
from browserlab.trace.pictures import Picture
from browserlab.trace.recorder import FollowedTab, RecordedCall


class View(NamedTuple):
    """The page before or after a step."""

    picture: Picture | None = None
    target: Box | None = None
    note: str | None = None


_OLD_SECONDS = 1
_DROPPED = View(note="The picture was dropped for the trace's size limit.")
_MISSING = View(note="No picture: the steps came too fast, or the page could give none.")


def views_of(numbers: dict[RecordedCall, int], tab: FollowedTab) -> dict[RecordedCall, tuple[View, View]]:
    """`numbers` has the calls on the tab, in the order in which they began."""
    if tab.film is None:
        view = View(note="A trace that nobody asked for has no pictures of your own browser.")
        return dict.fromkeys(numbers, (view, view))
    chooser = _Chooser(tab.film, numbers)
    return {call: (chooser.before(call), chooser.after(call)) for call in numbers}


class _Chooser:
    def __init__(self, film: Film, numbers: dict[RecordedCall, int]) -> None:
        self._film, self._pictures, self._numbers = film, film.pictures, numbers
        self._changes = [call for call in numbers if may_cause_events(call.record)]

    def before(self, call: RecordedCall) -> View:
        """The last picture before the step or the first after that, whichever needs no note."""
        count = bisect.bisect(self._pictures, call.acted, key=lambda picture: picture.came)
        if count == 0 and self._film.dropped_until:
            return _DROPPED
        box, views = call.target.element.box if call.target else None, []
        for picture in self._pictures[max(0, count - 1) : count + 1]:
            if picture.document is call.document_before:
                is_earlier = picture.came <= call.acted
                note = self._missed_by(picture, call) if is_earlier else self._begun_before(picture, since=call.began)
                views.append(View(picture, box, note))
        best = min(views, key=lambda view: view.note is not None, default=_MISSING)
        return _view(best.picture, best.target, best.note) if best.picture else best

    def after(self, call: RecordedCall) -> View:
        """The last picture before the next step or, without one, the first that shows the result."""
        if call.record["action"] == "close" and not call.record["error"]:
            return View(note="The tab was closed.")
        first = bisect.bisect_left(self._pictures, call.ended, key=lambda picture: picture.asked)
        next_change = next((each.acted for each in self._changes if each.began >= call.ended), float("inf"))
        last = bisect.bisect(self._pictures, next_change, key=lambda picture: picture.came) - 1
        if last < first and call.ended < self._film.dropped_until:
            return _DROPPED
        if first == len(self._pictures):
            return _MISSING
        picture = self._pictures[max(first, last)]
        note = self._begun_before(picture, since=call.ended)
        if note and picture.document is not call.document_after:
            return _MISSING
        return _view(picture, picture.target_box if call.target and picture.target is call.target else None, note)

    def _missed_by(self, picture: Picture, call: RecordedCall) -> str | None:
        others = (each for each in self._changes if each is not call)
        if missed := [each for each in others if picture.asked < each.ended <= call.acted]:
            return f"Taken before step {self._numbers[missed[0]]} had ended."
        has_acted = call.acted < call.ended
        age = (call.acted if has_acted else call.began) - picture.came
        return f"Taken {age:.0f} s earlier." if age > _OLD_SECONDS else None

    def _begun_before(self, picture: Picture, *, since: float) -> str | None:
        begun = [each for each in self._changes if each.began >= since and each.acted < picture.came]
        return f"Taken after step {self._numbers[begun[-1]]} had begun." if begun else None


def _view(picture: Picture, target: Box | None, note: str | None = None) -> View:
    return View(note=picture.refusal) if picture.refusal else View(picture, target, note)
