"""Short ways to write workflows, and the parts that their tests share."""

from urllib.parse import parse_qs

import browserlab as bl


def flow(*steps, name="chore", parameters=(), **fields):
    parameters = [{"name": each} if isinstance(each, str) else each for each in parameters]
    return bl.Workflow.from_dict({"name": name, "parameters": parameters, "steps": list(steps)} | fields)


def go(url, **rest):
    return {"kind": "navigate", "url": url} | rest


def do(action, target=None, value=None, **rest):
    step = {"kind": "action", "action": action, "target": target, "value": value}
    return {key: each for key, each in step.items() if each is not None} | rest


def read(name, target=None, **rest):
    return {"kind": "extract", "name": name} | ({"target": target} if target else {}) | rest


def button(name):
    return {"role": "button", "name": name}


class Person:
    """Answers questions in turn: True approves, False denies, and a text is typed."""

    def __init__(self, *answers):
        self.answers, self.asked = list(answers), []

    def is_present(self):
        return True

    def pose(self, question):
        self.asked.append(question)
        answer = self.answers.pop(0) if self.answers else False
        if isinstance(answer, str):
            question.settle("answered", answer)
        else:
            question.settle("approved" if answer else "denied")

    def offer(self, tab, nobody):
        pass


class Ledger:
    """A form whose entries the server keeps. `before_answer(name)` may give another status, after the entry is made."""

    def __init__(self, site):
        self.names, self.before_answer = [], lambda name: None
        self.url = site.route(self._answer)
        self.list_url = site.route(lambda request: request.reply("".join(f"<li>{each}</li>" for each in self.names)))

    def _answer(self, request):
        if request.command == "GET":
            return request.reply("<form method=post><label>Name <input name=name></label><button>Save</button></form>")
        name = parse_qs(request.rfile.read(int(request.headers["Content-Length"])).decode()).get("name", [""])[0]
        self.names.append(name)
        return request.reply("<p>It is saved.", self.before_answer(name) or 200)

    def workflow(self, *more, click=None, **fields):
        steps = [go(self.url), do("type", {"label": "Name"}, "${name}"), do("click", button("Save"), **click or {})]
        return flow(*steps, *more, **{"parameters": ["name"]} | fields)


def names(*each):
    return [{"name": name} for name in each]
