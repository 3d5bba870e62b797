from playwright.sync_api import expect

from tests.browser.driving import settled


def test_choose_words_from_the_prompt_and_the_map_then_follow_positions_and_context(browse):
    page = browse("embeddings", text="The queen waved")
    word = page.get_by_label("Word", exact=True)
    page.get_by_role("button", name="·queen", exact=True).click()
    expect(word).to_have_value("queen")

    point = settled(page).locator(".st-key-map_random .word path").first
    point.hover()
    expect(page.locator(".gf-tooltip")).to_contain_text("king")
    point.click()
    expect(word).to_have_value("king")

    page.get_by_text("Positions", exact=True).click()
    page.locator(".gf-vector-grids .picture").first.click(position={"x": 2, "y": 2})
    expect(page.get_by_text("Feature 0 of “The” at position 0")).to_be_visible()
    page.get_by_text("Sinusoidal", exact=True).click()
    page.get_by_role("button", name="Switch to Tiny seq2seq").click()
    expect(page.get_by_text("Token × √d + position = input")).to_be_visible()

    page.get_by_text("Context", exact=True).click()
    page.get_by_text("The clue comes later").click()
    expect(page.get_by_label("A", exact=True)).to_have_value("The bank of the river was muddy.")
    expect(page.locator(".gf-word-in-sentence .word")).to_have_text(["·bank"] * 3)


def test_the_map_keeps_markup_as_text_and_zooms_in_on_the_chosen_word(browse):
    page = browse("embeddings", **{"embeddings.word": "<b>x"})
    flat = settled(page).locator(".st-key-map_trained")
    chosen = flat.locator(".word.chosen")
    expect(chosen).to_have_text("<b>x*")
    before = flat.locator(".window > svg").bounding_box()["width"]
    for _ in range(3):
        flat.get_by_label("Zoom in").click()
    expect(flat.get_by_label("Zoom in")).to_be_disabled()
    expect(chosen).to_be_in_viewport()
    assert flat.locator(".window > svg").bounding_box()["width"] > 7 * before
