from playwright.sync_api import expect

import transformer_core as tc
from tests.browser.driving import go_to, link_of, scrolls, settled, type_prompt
from transformer_core.editing import codec
from transformer_core.wording import percent

TEXT = "The queen thanked the king and waved"


def test_paint_by_dragging_and_by_keyboard_then_take_it_to_other_pages(browse, tiny_gpt):
    page, chips = browse("what-if", text=TEXT), ".gf-edits .chip"
    mask = page.locator(".gf-painter canvas")
    side = mask.bounding_box()["width"] / 7

    def middle(query, key):
        return {"x": (key + 0.5) * side, "y": (query + 0.5) * side}

    mask.drag_to(mask, source_position=middle(6, 1), target_position=middle(6, 3))
    expect(page.locator(chips)).to_have_text(["3 cells painted hidden ✕"])
    for key in ("ArrowUp", "ArrowUp", "ArrowRight", "ArrowRight", "Space"):
        mask.press(key)
    expect(page.locator(chips)).to_have_count(2)
    edits = (tc.Paint([(6, 1, 3)]), tc.Paint([(4, 5, 5)], show=True))
    assert codec.loads(link_of(settled(page))["edits"]) == edits
    assert not scrolls(page)

    best = percent(float(tiny_gpt.trace(TEXT, edits=edits)["probs"][-1].max()))
    expect(page.locator(".st-key-view_bars_outcome_variation .amount").first).to_have_text(best)
    go_to(page, "Walkthrough").reload()
    expect(page.locator(".candidate .amount").first).to_have_text(best)
    expect(page.locator('.square .row[data-row="6"] .cell.hidden')).to_have_count(3)
    expect(browse(text=TEXT).locator(chips)).to_have_count(0)  # another user

    page.get_by_role("button", name="Undo").click()
    expect(page.locator(chips)).to_have_count(1)
    type_prompt(page, "The king waved")
    expect(page.get_by_role("alert")).to_contain_text("painted cells and patches were reset")
    expect(page.locator(chips)).to_have_count(0)


def test_a_long_text_is_painted_where_it_has_been_scrolled_to(browse):
    page = browse("what-if", text="The king waved. " * 29 + "The")
    sheet, rows = page.locator(".gf-painter .sheet"), page.locator(".gf-painter .queries small")
    expect(rows.last).to_be_in_viewport()
    assert int(rows.first.inner_text()) > 40
    sheet.evaluate("(it) => it.scrollTo(0, 14 * 40)")
    label = rows.get_by_text("45", exact=True)
    expect(label).to_be_in_viewport()
    row, key = label.bounding_box(), page.locator(".gf-painter .keys span").nth(3).bounding_box()
    page.mouse.click(key["x"] + key["width"] / 2, row["y"] + row["height"] / 2)
    expect(page.locator(".gf-edits .chip")).to_have_count(1)
    assert codec.loads(link_of(settled(page))["edits"]) == (tc.Paint([(45, 3, 3)]),)


def test_a_word_above_the_mask_hides_its_column_and_so_does_delete(browse):
    page = browse("what-if", text=TEXT)
    page.locator(".gf-painter .keys").get_by_text("king").click()
    expect(page.locator(".gf-edits .chip")).to_have_count(1)
    for key in ["ArrowRight"] * 6 + ["Delete"]:
        page.locator(".gf-painter canvas").press(key)
    expect(page.locator(".gf-edits .chip")).to_have_count(2)
    king, waved = tc.Paint([(4, 4, 4), (5, 4, 4), (6, 4, 4)]), tc.Paint([(6, 6, 6)])
    assert codec.loads(link_of(settled(page))["edits"]) == (king, waved)


def test_switch_a_part_off_sweep_the_heads_and_reset(browse):
    page = browse("what-if", text=TEXT, **{"what_if.view": "parts"})
    page.get_by_text("Positions", exact=True).click()
    expect(page.locator(".st-key-view_shift .picture")).to_be_visible()
    page.get_by_text("Which head matters?").click()
    page.locator(".st-key-view_heads .picture").click(position={"x": 5, "y": 5})
    expect(page.locator(".gf-edits .chip")).to_have_text(["No positions ✕", "Head 0.0 zeroed ✕"])
    page.get_by_role("button", name="Reset").click()
    expect(page.get_by_text("No edits yet")).to_be_visible()
