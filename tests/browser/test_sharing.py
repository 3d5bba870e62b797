"""Links, pictures, tables and files, as they come out of the browser."""

import io
import json
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import pytest
import safetensors.torch
import torch
from PIL import Image, ImageChops, ImageStat
from playwright.sync_api import expect

import transformer_core as tc
from tests.browser.driving import link_of, serving, settled

TEXT = "Kayla kicked the ball and then"
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
PAINTED = {"text": TEXT, "edits": json.dumps([{"edit": "Paint", "runs": [[4, 1, 2]]}]), "seed": 11}
SCREENS = {
    "": {"step": "attn.scores", "layer": 1, "row": 4},
    "tokens": {"tokens.view": "bpe", "tokens.merges": 3},
    "embeddings": {"embeddings.word": "cat"},
    "attention": {"layer": 2, "head": 1, "attention.stage": "dots"},
    "residual": {"residual.view": "lens", "row": 2},
    "by-hand": {"by_hand.view": "scaling"},
    "tasks": {"tasks.cue": "Kayla", "tasks.swap": "Ben"},
    "train": {"train.view": "twins"},
    "models": {"models.view": "sizes"},
    "lessons": {},
}


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def choose(figure, action):
    figure.get_by_role("button", name="Save or copy the figure").click()
    figure.get_by_role("menuitem", name=action).click()


def saved(page, click):
    with page.expect_download() as download:
        click()
    return download.value.path().read_bytes()


def opened_elsewhere(browse, page):
    """The link that Share copies, in a new browser context."""
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("img", name="QR code of the link")).to_be_visible()
    page.get_by_role("button", name="Copy link").click()
    link = urlsplit(clipboard(page))
    settings = {"model": None} | dict(parse_qsl(link.query))
    other = browse(link.path[1:], at=f"{link.scheme}://{link.netloc}", **settings)
    assert link_of(other) == link_of(page)
    return other


def views(page):
    return page.locator('[data-testid="stMain"] .gf:visible').all_inner_texts()


def test_a_new_browser_gets_the_painted_mask_the_seed_and_the_next_draw(browse):
    page = browse("what-if", text=TEXT, seed=11, temperature=2.5, context=CLIPBOARD)
    page.get_by_label("Mask. Arrows").press("Space")
    expect(page.locator(".gf-edits")).to_contain_text("1 cell painted")
    assert views(opened_elsewhere(browse, settled(page))) == views(page)

    page = browse("generate", **link_of(page), context=CLIPBOARD)
    page.get_by_role("button", name="Step", exact=True).click()
    expect(page.locator(".gf-edits")).to_contain_text("1 generated token")
    other = opened_elsewhere(browse, settled(page))
    assert views(other) == views(page)
    expect(other.get_by_label("Seed")).to_have_value("11")


@pytest.mark.full
@pytest.mark.parametrize("path", SCREENS)
def test_a_new_browser_shows_the_same_on_every_page(browse, path):
    page = browse(path, **PAINTED, **SCREENS[path], context=CLIPBOARD)
    shown = views(page)
    assert shown
    assert views(opened_elsewhere(browse, page)) == shown


@pytest.mark.full
def test_the_link_keeps_a_servers_prefix(browse):
    with serving("--prefix", "/class") as address:
        page = browse("class/attention", at=address, layer=1, context=CLIPBOARD)
        other = opened_elsewhere(browse, page)
        assert other.url.startswith(f"{address}/class/attention?")
        assert saved(other, lambda: choose(other.locator(".card.head"), "Save as PNG"))


def test_a_chart_follows_new_numbers_under_the_same_axes(browse):
    def bars(page):
        marks = page.locator(".st-key-card_lengths .mark-rect path")
        expect(marks).to_have_count(6)
        return marks.evaluate_all("bars => bars.map(bar => bar.ariaLabel)")

    page = browse("residual", text=TEXT, row=1)
    before = bars(page)
    page.locator(".gf-token-picker").get_by_text("ball").click()
    first = page.locator(".st-key-card_lengths .mark-rect path").first
    expect(first).not_to_have_attribute("aria-label", before[0])
    assert bars(page) == bars(browse("residual", **link_of(page)))


def test_the_keyboard_reaches_the_table_and_the_snippet_and_files_hold_the_numbers(browse):
    page = browse("attention", text=TEXT, layer=1, head=2, context=CLIPBOARD)
    trace = tc.load("tiny-gpt").trace(TEXT)
    weights = trace["blocks.1.attn.pattern"][2]

    menu = page.get_by_role("button", name="figure: Block 1, head 2")
    menu.focus()
    for key in ("Enter", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    table = page.get_by_role("table", name="Block 1, head 2")
    last = table.get_by_role("row").last
    expect(last.get_by_role("rowheader")).to_contain_text("“·then”")
    shown = torch.tensor([*map(float, last.get_by_role("cell").all_inner_texts())])
    torch.testing.assert_close(shown, weights[-1], rtol=1e-3, atol=1e-6)
    file = saved(page, lambda: page.keyboard.press("Enter")).decode()
    assert float(file.split(",")[-1]) == pytest.approx(float(weights[-1, -1]), abs=1e-6)
    page.keyboard.press("Escape")
    expect(menu).to_be_focused()

    choose(page.locator(".card.head"), "Copy as Python")
    page.get_by_role("button", name="Copy", exact=True).click()
    exec(clipboard(page), notebook := {})
    assert torch.equal(notebook["values"], weights)
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Share").click()
    whole = saved(page, page.get_by_role("button", name="safetensors").click)
    torch.testing.assert_close(safetensors.torch.load(whole)["logits"], trace.logits)
    assert b"head 3, " in saved(page, page.get_by_role("button", name="as CSV").click)


def test_an_svg_is_plain_shapes_and_text_with_a_caption(browse):
    text = "<s> a&b \x01 **c**"
    page = browse("attention", text=text, edits='[{"edit": "NoPositions"}]')
    file = saved(page, lambda: choose(page.locator(".card.head"), "Save as SVG"))
    drawing = ElementTree.fromstring(file)
    tags = {part.tag.rpartition("}")[2] for part in drawing.iter()}
    assert {"text", "rect", "path"} <= tags
    assert not tags & {"foreignObject", "script"}
    written = "".join(part.text or "" for part in drawing.iterfind(".//{*}text"))
    assert "Tiny GPT (tiny). Prompt: “<s> a&b" in written
    assert "Edits: No positions." in written


@pytest.mark.parametrize(
    ("path", "link", "place"),
    [
        ("", {"step": "attn.pattern"}, ".scroller"),
        *(
            pytest.param(*case, marks=pytest.mark.full)
            for case in [
                ("attention", {}, ".card.list"),
                ("attention", {"present": 1}, ".card.head"),
                ("by-hand", {}, ".st-key-view_hand_attention"),
                ("residual", {}, ".st-key-card_lengths:has(svg.marks)"),
                ("embeddings", {}, ".st-key-map_trained"),
                ("what-if", {"text": "The king waved. " * 30}, ".st-key-view_painter"),
                ("embeddings", {"embeddings.axes": 3}, ".st-key-map_trained:has(canvas)"),
            ]
        ),
    ],
)
def test_a_png_looks_like_the_screen(browse, path, link, place):
    page = browse(path, **link)
    figure = page.locator(place)
    picture = Image.open(io.BytesIO(saved(page, lambda: choose(figure, "Save as PNG"))))
    page.mouse.move(0, 0)
    screen = Image.open(io.BytesIO(figure.screenshot())).convert("RGB")
    copy = picture.convert("RGB").reduce(3).crop((12, 12, 12 + screen.width, 12 + screen.height))

    def distance(other):  # coarsely, since text is not drawn to the same pixel
        return sum(ImageStat.Stat(ImageChops.difference(screen.reduce(8), other.reduce(8))).mean)

    assert distance(copy) < 0.4 * distance(Image.new("RGB", screen.size, "white"))
    assert picture.height > 3 * (screen.height + 24 + 12)  # the margins, and a caption


def test_the_whole_tensor_saves_without_closing_its_dialog(browse):
    page = browse(step="attn.pattern")
    page.get_by_role("button", name="Open in full").click()
    figure = page.locator(".st-key-full_tensor:has(.heatmaplayer image)")
    assert b"<image" in saved(page, lambda: choose(figure, "Save as SVG"))
    assert b"query" in saved(page, page.get_by_role("button", name="as CSV").click)
