import json
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import browserlab as bl
from browserlab.workflows.format.variables import filled, filled_url, literal
from tests.workflows.steps import button, do, flow, go

DESIGNED = """{"format": 1, "name": "add-customers", "parameters": [{"name": "site"}, {"name": "customer"}],
 "steps": [{"kind": "navigate", "url": "${site}/new"},
  {"kind": "action", "action": "type", "target": {"role": "textbox", "name": "Name"}, "value": "${customer}"},
  {"kind": "approve", "reason": "Save ${customer}?"},
  {"kind": "action", "action": "click", "target": {"role": "button", "name": "Save"}}]}"""


def nested(depth):
    return {"kind": "branch", "if": {"text": "a"}, "then": [nested(depth - 1)]} if depth else go("a")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_comes_back_as_it_was_written(tmp_path, encoding):
    (tmp_path / "a.json").write_text(DESIGNED, encoding=encoding)
    workflow = bl.Workflow.load(tmp_path / "a.json")
    assert json.loads(workflow.save(tmp_path / "b.json").read_text()) == json.loads(DESIGNED)
    assert workflow.to_frame()["words"].tolist() == [
        "Go to ${site}/new",
        'Type "${customer}" into the field "Name"',
        "Ask for approval: Save ${customer}?",
        'Click the button "Save"',
    ]
    assert repr(workflow) == "<Workflow add-customers(site, customer): 4 steps>"


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"kind": "python", "code": "1"}, "step 2: its kind must be navigate"),
        ({"url": "a"}, "step 2: it needs a kind"),
        (go("a", ulr="b"), "step 2, ulr: there is no such field"),
        (go("a", comment="b"), "comment: there is no such field. Write note"),
        (do("click", {"selector": "a"}), "target.selector: there is no such field. Write css"),
        (do("click", {"xpath": "a"}), "There are: role, name, label"),
        ({"kind": "click", "target": "a"}, 'Write "kind": "action", "action": "click"'),
        (do("goto", value="a"), 'Write "kind": "navigate"'),
        ({"kind": "loop", "over": ["a"], "steps": [go("a")]}, "put the items in a parameter"),
        (go("/new"), "step 2: its url needs the site too"),
        ("click", "step 2: it must be an object"),
        (do("click"), "step 2: click needs a target"),
        (do("clik", "a"), "step 2, action: input should be 'click'"),
        (do("click", {}), "step 2, target: it needs one of role"),
        (do("click", "a", options={"twice": True}), "click has no option 'twice'"),
        (go("${sit}"), r"step 2: \$\{sit\} is no parameter.*Did you mean \$\{site\}"),
        ({"kind": "assert"}, "step 2: it checks nothing"),
        ({"kind": "loop", "over": "site", "steps": [go("a"), do("type", "a")]}, "step 2.2: type needs a value"),
        ({"kind": "branch", "if": {"text": "a"}, "else": [do("hover")]}, "step 2.else.1: hover needs a target"),
        ({"kind": "loop", "over": "site", "limit": 10_001, "steps": [go("a")]}, "less than or equal to 10000"),
        (go("a", retries=11), "less than or equal to 10"),
        (nested(8), "steps may be 8 deep"),
        (nested(300), "nested too deeply"),
    ],
)
def test_an_error_points_to_the_step(step, words):
    with pytest.raises(bl.InvalidArgumentError, match=words):
        flow(go("a"), step, parameters=["site"])


def test_a_file_holds_no_secret_and_an_error_repeats_none():
    with pytest.raises(bl.InvalidArgumentError, match="holds no secret") as caught:
        flow(go("a"), parameters=[{"name": "password", "default": "sesame-1"}])
    assert "sesame" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        ("", bl.InvalidArgumentError, "not JSON"),
        (DESIGNED[:-2] + ",]}", bl.InvalidArgumentError, "line 5"),
        ("[]", bl.InvalidArgumentError, "no workflow"),
        ("[" * 100_000, bl.InvalidArgumentError, "not JSON"),
        (DESIGNED.replace('"format": 1', '"name": "b"'), bl.InvalidArgumentError, "'name' is there twice"),
        (DESIGNED.replace('"format": 1', '"format": 3'), bl.StorageError, "newer browserlab"),
        (DESIGNED + " " * (2 << 20), bl.StorageError, "limit of 2 MiB"),
        (json.dumps({"name": "a", "steps": [go("a")] * 1001}), bl.InvalidArgumentError, "1,000 steps"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, error, words):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(error, match=words):
        bl.Workflow.load(tmp_path / "a.json")


def test_the_published_schema_is_current():
    published = Path(__file__).parents[2] / "docs/workflow.schema.json"
    assert json.loads(published.read_text()) == bl.Workflow.json_schema(), "Write `browserlab workflows schema` to it."


def test_the_schema_takes_what_the_reader_takes():
    validator = jsonschema.Draft202012Validator(bl.Workflow.json_schema())
    templates = Path(bl.__file__).with_name("workflows").glob("templates/*.json")
    for text in (DESIGNED, *(each.read_text() for each in templates)):
        validator.validate(json.loads(text))
    assert not validator.is_valid({"name": "a", "steps": [do("clik", "a")]})


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text().filter(lambda text: text not in (".", "..")))
@pytest.mark.slow
def test_a_value_stays_one_part_of_an_address(value):
    url = urlsplit(filled_url("${site}/a/${v}/b?q=${v}&z=1", {"site": "http://h:1/", "v": value}))
    assert (url.netloc, [unquote(each) for each in url.path.split("/")]) == ("h:1", ["", "a", value, "b"])
    assert parse_qs(url.query, keep_blank_values=True) == {"q": [value], "z": ["1"]}


@pytest.mark.parametrize(
    ("url", "value"), [("http://h/a/${v}/b", ".."), ("http://${v}.h/", "other/"), ("h:${v}", "@o")]
)
def test_a_value_cannot_lead_an_address_elsewhere(url, value):
    with pytest.raises(bl.InvalidArgumentError, match="elsewhere"):
        filled_url(url, {"v": value})


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text("${}a "))
def test_text_is_never_read_for_names(text):
    assert filled(literal(text), {}) == filled("${a}", {"a": text}) == text


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Available tags. Choose tags by selecting them and then the arrow.", "available_tags"),
        ("The street and house number to which we should deliver", "the_street_and_house_number_to_which_we"),
    ],
)
def test_a_long_label_gives_a_parameter_of_whole_words(label, name):
    workflow = flow(go("http://h:1/"), do("type", {"role": "textbox", "name": label}, "Ada L"))
    assert workflow.parameterize().parameters[0].name == name


def test_entered_values_become_parameters():
    workflow = flow(
        go("http://h:1/find?q=Ada+L"),
        do("type", {"role": "textbox", "name": "Full name:"}, "Ada L"),
        do("click", button("Ada L")),
        success=[{"text": "Ada L was added"}],
    )
    assert workflow.parameterize().parameters[0].to_dict() == {"name": "full_name", "example": "Ada L"}
    assert workflow.parameterize(who="Ada L", site="http://h:1").to_frame()["words"].tolist() == [
        "Go to ${site}/find?q=${who}",
        'Type "${who}" into the field "Full name:"',
        'Click the button "${who}"',
        'Check that the page shows "${who} was added"',
    ]
    with pytest.raises(bl.InvalidArgumentError, match="What was entered is: 'Ada L'"):
        workflow.parameterize(who="Bob")


def test_its_words_are_text_in_a_notebook():
    assert "<img" not in flow(go("<img src=x>"), name="<img>", description="<img>")._repr_html_()


def test_what_was_typed_is_followed_into_later_steps_unless_it_may_be_there_by_chance():
    workflow = flow(
        do("type", {"label": "Name"}, "new"),
        do("type", {"label": "Amount"}, "1"),
        go("http://h/new?q=new&page=1"),
        success=[{"text": "1 record, new, was added"}],
    )
    assert workflow.parameterize().to_frame()["words"].tolist()[2:] == [
        "Go to http://h/new?q=${name}&page=1",
        'Check that the page shows "1 record, ${name}, was added"',
    ]


def test_a_tick_becomes_the_parameter_that_is_named_after_it():
    workflow = flow(*(do("check", {"role": "checkbox", "name": each}, True) for each in ("Gift", "Express", "Insured")))
    values = [each.value for each in workflow.parameterize(insured=True, gift=True).steps]
    assert values == ["${gift}", True, "${insured}"]
    with pytest.raises(bl.InvalidArgumentError, match="Name it as one of them: gift, express, insured"):
        workflow.parameterize(wrapped=True)
