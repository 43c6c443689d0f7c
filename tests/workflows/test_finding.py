import pytest

from tests.workflows.steps import button, do, flow, go, read

LOG = "<script>onclick = (event) => document.title = event.target.dataset.is</script>"
WAYS = button("Save") | {"test_id": "save", "css": "#save"}


@pytest.fixture
def clicked(run, site):
    def clicked(html, target, status="done"):
        steps = [go(site.page(html + LOG)), do("click", target, timeout=3), read("is", what="title")]
        return run(flow(*steps), status=status)

    return clicked


@pytest.mark.parametrize(
    ("html", "target", "way"),
    [
        ("<button data-is=it>Save</button><button id=save>Drop</button>", WAYS, None),
        ("<button data-is=it data-testid=save>Keep</button><button>Drop</button>", WAYS, "its test id"),
        ("<button data-is=it id=save>Keep</button><button>Drop</button>", WAYS, "its CSS"),
        ("<button>Save</button><button data-is=it data-testid=save>Save</button>", WAYS, None),
        (
            "<p>Town</p><input data-is=it><p>Street</p><input>",
            {"role": "textbox", "name": "Town", "anchor": {"text": "Town"}},
            "its anchor",
        ),
        (
            "<ul><li>Pot <button>Edit</button><li>Mug <button data-is=it>Edit</button></ul>",
            button("Edit") | {"anchor": {"text": "Mug", "position": "beside"}},
            None,
        ),
    ],
)
def test_the_next_way_is_tried_and_the_run_says_so(clicked, html, target, way):
    result = clicked(html, target)
    assert result["is"] == "it"
    assert [way in each for each in result.notes] == [True] * bool(way)


@pytest.mark.parametrize(
    ("html", "target", "words"),
    [
        ("<button>Save</button><button>Save</button>", WAYS, "2 elements match"),
        ("<button>Save</button><button data-testid=save>Drop</button>", WAYS, "lead to different elements"),
        ("<button class=main>Delete all</button>", button("Save") | {"css": "button.main"}, "only its CSS matches"),
        ("<button>Save</button>" * 3, button("Save") | {"nth": 1, "of": 2}, "3 match"),
        (
            "<ul><li>Pot <button id=edit>Edit</button><li>Mug</ul>",
            button("Edit") | {"anchor": {"text": "Mug", "position": "beside"}, "css": "#edit"},
            "Cannot find",
        ),
        ("<button>Safe</button>", button("Save"), "Safe"),
        ("<button>Save</button>", "Save", 'write {"name": "Save"}'),
        (
            "<p>Pot <input name=amount_0>",
            {"role": "textbox", "anchor": {"text": "Mug"}, "css": 'input[name="amount_0"]'},
            "only its CSS matches",
        ),
        (
            "<h2>Address</h2><input name=street><input name=town>",
            {"role": "textbox", "anchor": {"text": "Address"}, "css": 'input[name="town"]'},
            "its anchor and its CSS lead to different elements",
        ),
    ],
)
@pytest.mark.slow
def test_it_never_guesses(lab, clicked, html, target, words):
    lab.configure(approve=lambda request: True)
    assert words in clicked(html, target, "failed").error
    assert lab.active.title != "undefined"


def test_a_person_settles_an_uncertain_match(clicked, person):
    asked = person("2").asked
    result = clicked("<p>Old <button>Save</button><p>New <button data-is=it>Save</button>", WAYS)
    assert (result["is"], result.notes) == ("it", ["Step 2: a person chose the element."])
    assert "New" in asked[0].facts["2"]


def test_a_row_s_own_element_is_not_taken_for_the_recorded_one(run, site):
    target = {"role": "link", "name": "${who}", "css": "#ada"}
    steps = [go(site.page("<a href=# id=ada>Ada</a>")), do("click", target, timeout=0)]
    assert 'the link "Bob"' in run(flow(*steps, parameters=["who"]), {"who": "Bob"}, "failed").error
