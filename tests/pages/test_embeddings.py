import json
from itertools import combinations

import pytest

import transformer_core as tc
from pages.ui.embeddings import map_labels
from pages.ui.embeddings.context import EXAMPLES, SETTINGS
from pages.ui.embeddings.positions import SCHEMES
from transformer_core.editing import codec
from transformer_core.wording import number


def open_view(visit, view, **settings):
    own = {f"embeddings.{name}": value for name, value in settings.pop("own", {}).items()}
    return visit("embeddings", **{"embeddings.view": view}, **own, **settings)


def test_a_click_on_a_neighbour_asks_for_exactly_that_token(visit):
    page = visit("embeddings")
    trained, random = page.scenes("neighbours")
    assert trained["nearest"] != random["nearest"]
    chosen = random["nearest"][0]
    page.send("near_random", id=chosen["id"])
    assert [scene["word"] for scene in page.scenes("neighbours")] == [chosen["label"]] * 2


def test_markup_on_the_map_stays_text(visit):
    own = {"word": "<b>x", "compare": "", "map": "$2 $5", "axes": 3}
    page = open_view(visit, "neighbours", own=own)
    (points,) = json.loads(page.app.get("plotly_chart")[0].proto.spec)["data"]
    assert points["text"] == ["&#36;2*", "&#36;5*", "<b>&lt;b&gt;x*</b>"]
    assert "their mean vector" in page.notices


@pytest.mark.parametrize("words", ["", "cat", "cat dog king queen"])
def test_the_flat_map_has_each_word_once_and_in_view(visit, words):
    page = open_view(visit, "neighbours", own={"word": "cat", "compare": "", "map": words})
    for scene in page.scenes("word_map"):
        assert [one["word"] for one in scene["words"]] == (words or "cat").split()
        assert [one["word"] for one in scene["words"] if one["chosen"]] == ["cat"]
        assert all(0 <= share <= 1 for one in scene["words"] for share in one["at"])
    assert len(page.scenes("word_map")) == 2


@pytest.mark.parametrize(
    ("view", "own", "said"),
    [
        ("neighbours", {"word": " "}, "no word to look up"),
        ("neighbours", {"map": "a " * 81}, "Remove 1"),
        ("context", {"b": "The boat."}, "“bank” is not in “The boat.”"),
    ],
)
def test_a_refusal_leaves_the_fields_in_place(visit, view, own, said):
    page = open_view(visit, view, own=own)
    assert said in page.notices
    assert len(page.app.text_input) == (4 if view == "context" else 2)


def test_labels_of_points_in_one_place_do_not_collide():
    width, height = 4 * map_labels.LETTER[0], map_labels.LETTER[1]
    for one, other in combinations(map_labels.offsets([(0, 0)] * 12, ["word"] * 12), 2):
        assert abs(one[0] - other[0]) >= width or abs(one[1] - other[1]) >= height


def test_a_click_on_a_cell_works_through_its_sum(visit, tiny_gpt):
    page = open_view(visit, "positions", text="go go go now").send("order", row=1, column=5)
    trace = tiny_gpt.trace("go go go now")
    assert f"position 1: {number(float(trace['embed'][1, 5]))} + " in page.text
    assert f"= {number(float(trace['embed_sum'][1, 5]))}." in page.text


@pytest.mark.parametrize("text", ["a", "a" + " the" * 250], ids=["short", "long"])
@pytest.mark.parametrize(("name", "sign"), [("bert", "+"), ("t5", "+"), ("llama", "↺")])
def test_positions_open_on_the_models_own_scheme(visit, saved, monkeypatch, name, sign, text):
    folder = saved(name)[1]
    monkeypatch.setenv("GLASSFORMER_MODELS", str(folder))
    page = open_view(visit, "positions", model=folder.name, text=text, head=2)
    assert page.scene("vector_grids")["signs"][0] == sign
    assert not page.notices


@pytest.mark.parametrize("scheme", [scheme for scheme in SCHEMES if scheme != "sinusoidal"])
def test_another_scheme_says_that_this_model_does_not_use_it(visit, scheme):
    page = open_view(visit, "positions", model="tiny-seq2seq", own={"scheme": scheme})
    assert "Tiny seq2seq does not." in page.text
    assert not page.scenes("vector_grids")


def test_a_decoder_cannot_use_a_later_clue_and_an_encoder_is_one_click_away(visit):
    later = dict(zip(SETTINGS, EXAMPLES["The clue comes later"], strict=True))
    page = open_view(visit, "context", **later)
    assert "starts with a cosine of 1.00 and ends with 1.00" in page.text
    assert "the same vector in both" in page.text
    the, bank, *rest = page.scenes("word_in_sentence")[0]["tokens"]
    assert bank["word"] and not (the["unseen"] or bank["unseen"])
    assert all(token["unseen"] for token in rest)

    page.app.button("direction_tiny-bert").click()
    assert "An encoder reads both ways" in page.run().text
    assert not any(token["unseen"] for token in page.scenes("word_in_sentence")[0]["tokens"])


@pytest.mark.parametrize("view", ["neighbours", "positions", "context"])
def test_looking_again_does_not_run_the_model(visit, tiny_gpt, view):
    page, runs = open_view(visit, view), []
    with tiny_gpt.network.register_forward_hook(lambda *_: runs.append(1)):
        page.run()
    assert not runs


def test_an_encoder_with_a_mask_is_not_said_to_read_both_ways(visit):
    edits = codec.dumps((tc.MaskRule("causal"),))
    page = open_view(visit, "context", model="tiny-bert", edits=edits)
    assert "This encoder is edited" in page.text and "cosine of 1.000" in page.text
