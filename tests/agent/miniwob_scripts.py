"""A short script for each MiniWoB++ task. It knows the page only by the tools' answers."""

import csv
import datetime as dt
import re

SCRIPTS = {}


class Player:
    def __init__(self, call):
        self.call = call
        self.task = next(line for line in self.look().splitlines() if line.startswith("text: "))[6:]
        self.quoted = re.findall(r'"(.*?)"', self.task)

    def look(self):
        return self.call("snapshot", whole=True)["text"]

    def asked(self, pattern):
        groups = re.search(pattern, self.task).groups()
        return groups[0] if len(groups) == 1 else groups

    def refs(self, start="", then="", after=""):
        """Of the lines that have `start` before the ref and `then` behind it, from the first `after` on."""
        text = self.look()
        text = text[text.index(self.task) + len(self.task) :]
        return re.findall(rf"{re.escape(start)}.*?\[(e\d+)\].*{re.escape(then)}", text[text.index(after) :])

    def click(self, *args, **kwargs):
        return self.call("click", target=self.refs(*args, **kwargs)[0])["text"]

    def fill(self, *texts, role="textbox"):
        for ref, text in zip(self.refs(role)[-len(texts) :], texts, strict=True):
            self.call("type", target=ref, text=str(text))

    def submit(self, *texts, **options):
        if texts:
            self.fill(*texts, **options)
        self.click('button "Submit"')

    def box(self, ref):
        return self.call("inspect", target=ref)["box"]


def solves(*names):
    return lambda script: SCRIPTS.update(dict.fromkeys(names, script))


@solves("ascending-numbers")
def _(p):
    boxes = [p.box(p.refs(f'clickable "{number}"')[0]) for number in range(1, 6)]  # The first click hides them.
    for x, y, width, height in boxes:
        p.call("click", target=f"{x + width / 2},{y + height / 2}")


@solves("choose-date-nodelay")
def _(p):
    day = dt.datetime.strptime(p.asked(r"Select (\S+)"), "%m/%d/%Y")
    p.click("textbox")
    while f"{day:%B}" not in p.look():
        p.click('"Prev"')
    p.click(f'link "{day.day}"')
    p.submit()


@solves("choose-list", "click-scroll-list")
def _(p):
    options = p.asked("Select (.*) from the")
    p.call("select", target=p.refs(then="options=")[0], option=options.split(", ") if "scroll" in p.task else options)
    p.submit()


@solves("click-button")
def _(p):
    p.click(f'button "{p.quoted[0]}"')


@solves("click-button-sequence", "click-test-2")
def _(p):
    for name in re.findall("ONE|TWO", p.task):
        p.call("press", target=p.refs(f'button "{name}"')[0], keys="Enter")  # One may lie on the other.


@solves("click-checkboxes", "click-checkboxes-large", "click-option")
def _(p):
    for name in sorted(set(p.asked("Select (.*) and click").split(", ")) - {"nothing"}):
        p.call("check", target=p.refs(f'"{name}"')[-1])
    p.submit()


@solves("click-collapsible")
def _(p):
    p.click('tab "Section')
    p.submit()


@solves("click-collapsible-2-nodelay", "click-tab-2", "click-link")
def _(p):
    link, tabs = f'clickable "{p.quoted[0]}"', p.refs('tab "')
    while not p.refs(link):
        p.call("click", target=tabs.pop())
    p.click(link)


@solves("click-dialog", "click-dialog-2")
def _(p):
    p.click('button "Close"' if p.quoted == ["x"] else f'button "{p.quoted[0]}"')


@solves("click-tab")
def _(p):
    p.click(f'link "{p.asked("(Tab #.)")}"')


@solves("copy-paste")
def _(p):
    source, answer = p.refs(then="to-copy")[0], p.refs(then="answer-input")[0]
    for target, keys in [(source, "Control+A"), (source, "Control+C"), (answer, "Control+V")]:
        p.call("press", target=target, keys=keys)
    p.submit()


@solves("drag-box")
def _(p):
    x, y, width, height = p.box(p.refs('"L"')[0])
    p.call("drag", source=p.refs('"s"')[0], destination=f"{x + width / 2},{y + height / 2}")
    p.submit()


@solves("email-inbox-delete", "email-inbox-important")
def _(p):
    sender, icon = p.asked(r"by (\w+) and click the (\w+)")
    p.click(then=f'hint="{icon}" context="{sender} ')


@solves("email-inbox-reply")
def _(p):
    p.click(f'clickable "{p.asked("by (.*) and reply")} ')
    p.click('"Reply"')
    p.fill(p.quoted[0])
    p.click(then="send-reply")


@solves("enter-date")
def _(p):
    p.submit("{2}-{0}-{1}".format(*p.asked(r"(\d+)/(\d+)/(\d+)")))


@solves("enter-password")
def _(p):
    p.submit(*p.quoted * 2)


@solves("enter-text")
def _(p):
    p.submit(*p.quoted)


@solves("enter-time")
def _(p):
    p.submit(f"{dt.datetime.strptime(p.asked('Enter (.*M) as'), '%I:%M %p'):%H:%M}")


@solves("find-word")
def _(p):
    words = re.findall(r"\w+", re.findall("text: (.*)", p.look())[1])
    p.submit(words[-1 if "last" in p.task else int(p.asked(r"(\d+)")) - 1])


@solves("focus-text-2")
def _(p):
    p.call("click", target=p.refs("textbox")[int(p.asked(r"(\d)")) - 1])


@solves("grid-coordinate")
def _(p):
    p.click(then=f'hint="{p.asked("coordinate (.*)[.]")}"')


@solves("guess-number")
def _(p):
    low, high = 0, 9
    while "START" not in p.look():
        p.submit(guess := (low + high) // 2, role="spinbutton")
        low, high = (guess + 1, high) if "higher" in p.look() else (low, guess - 1)


@solves("login-user")
def _(p):
    p.fill(*p.quoted)
    p.click('button "Login"')


@solves("multi-orderings")
def _(p):
    values = p.asked(r"for (.*) movies directed by (.*) from year (\d+)")
    for label, value in zip(("Genre", "Director", "Year"), values, strict=True):
        p.call("type", target=p.refs("textbox", then=f'context="{label}')[0], text=value)
    p.click('"Submit"')


@solves("read-table")
def _(p):
    rows = {row[0]: row[1] for row in csv.reader(p.call("table")["text"].splitlines())}
    p.submit(rows[p.asked("value of (.*) into")])


@solves("scroll-text")
def _(p):
    words = re.findall(r"\w+", p.call("text", target=p.refs("textbox")[0])["text"])
    p.submit(words[-1 if "last" in p.task else 0])


@solves("search-engine")
def _(p):
    page, place = divmod(int(p.asked(r"(\d+)\w\w search result")) - 1, 3)
    p.fill(p.quoted[0])
    p.click('button "Search"')
    p.click(f'link "{page + 1}"')
    p.call("click", target=p.refs("link")[place])


@solves("simple-algebra", "simple-arithmetic")
def _(p):
    left, sign, right, result = re.search(r"text: (\w+) (\S) (\w+) = ?(-?\d*)", p.look()).groups()

    def value(x):
        a, b = (x if each == "x" else int(each) for each in (left, right))
        return {"+": a + b, "-": a - b, "x": a * b}[sign]

    p.submit(next(x for x in range(-200, 200) if value(x) == int(result)) if result else value(0))


@solves("social-media")
def _(p):
    user, action = p.asked(r"(@\w+)") + " ", p.quoted[0]
    if action in ("Reply", "Retweet", "Like"):
        p.click(then=f'hint="{action.lower()}"', after=user)
    else:
        p.click(then='hint="more"', after=user)
        p.click(f'clickable "{action}', after=user)


@solves("text-transform")
def _(p):
    p.submit(re.findall("text: (.*)", p.look())[1].replace(" ", ""))


@solves("use-autocomplete")
def _(p):
    p.fill(p.quoted[0])
    p.call("wait", text="use up and down arrow keys")
    ending = "".join(p.quoted[1:])
    p.call("click", target=re.search(rf'clickable "(?={p.quoted[0]}).*{ending}" \[(e\d+)', p.look())[1])
    p.submit()


@solves("use-slider")
def _(p):
    steps = int(p.asked(r"Select (-?\d+)")) - int(re.search(r"text: (-?\d+)\n", p.look())[1])
    handle = p.refs(then="ui-slider-handle")[0]
    for _step in range(abs(steps)):
        p.call("press", target=handle, keys="ArrowRight" if steps > 0 else "ArrowLeft")
    p.submit()


@solves("use-spinner")
def _(p):
    wanted = int(p.asked(r"Select (-?\d+)"))
    for _step in range(abs(wanted)):
        p.call("press", target=p.refs("spinbutton")[0], keys="ArrowUp" if wanted > 0 else "ArrowDown")
    p.submit()
