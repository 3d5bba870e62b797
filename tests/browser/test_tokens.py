from playwright.sync_api import expect

from tests.browser.driving import settled


def test_point_at_a_token_pick_it_then_learn_merges_and_reload(browse):
    page = browse("tokens", text="The <b>owl</b> 🦉")
    first = page.locator(".gf-tokenizers .row:not(.heads)").first
    expect(first.locator(".box.bytes .token")).to_have_text(["🦉"])
    last_byte = first.locator(".box.bytes button").last
    last_byte.hover()
    expect(first.locator(".box.bytes .lit")).to_have_count(4)
    last_byte.click()
    expect(page.locator(".detail")).to_contain_text("Only part of a character")
    expect(page.locator(".decoded")).to_have_text("The·<b>owl</b>·🦉")

    page.get_by_text("Learn BPE").click()
    page.get_by_role("button", name="Restart").click()
    expect(page.locator(".gf-bpe .sentence")).to_contain_text("every character is a token")
    for _ in range(2):
        page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.locator(".gf-bpe .count")).to_contain_text("Merge 2 of")
    page.get_by_text("Word endings").click()
    expect(page.locator(".corpus")).to_contain_text("walking")
    page.get_by_role("slider", name="Merges").fill("5")
    page.wait_for_url("**tokens.merges=5*")
    settled(page).reload()
    expect(page.locator(".gf-bpe .count")).to_contain_text("Merge 5 of")
    expect(page.locator(".corpus")).to_contain_text("walking")


def test_a_long_text_is_drawn_as_it_is_scrolled_and_keeps_its_place(browse, tiny_gpt):
    text = "The king waved. " * 50 + "queen"
    page = browse("tokens", text=text)
    boxes = page.locator(".gf-tokenizers .table .boxes").first
    count, tokens = len(tiny_gpt.prompt(text).ids), boxes.locator("button")
    assert tokens.count() < count
    while (drawn := tokens.count()) < count:
        tokens.last.scroll_into_view_if_needed()
        expect(tokens).not_to_have_count(drawn)
    tokens.last.click()
    expect(page.locator(".detail .chosen .token")).to_have_text("·queen")
    expect(tokens.last).to_have_attribute("aria-pressed", "true")
    expect(tokens.last).to_be_in_viewport()
