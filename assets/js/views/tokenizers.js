// One text through every tokenizer. Pointing at a token lights the same characters in every row.

import { el, hideTooltip, patch, redraw } from "../dom.js";
import { bar } from "../paint.js";

const KINDS = { bytes: "bytes of one character", special: "special", unknown: "unknown" };
const AT_A_TIME = 48; // boxes; a long text has thousands, and a row shows about forty

export function create(host, send) {
  const [table, detail] = [el(".card.table"), el(".card.detail")];
  const spans = new WeakMap(); // of characters, by button
  host.append(table, detail);

  function light([from, to] = [0, 0]) {
    for (const button of table.querySelectorAll(".under")) {
      const [start, stop] = spans.get(button);
      button.classList.toggle("lit", start < to && from < stop);
    }
  }

  function tokenButton(row, group, token, { under, picked }) {
    const chosen = picked?.of === row.name && picked.position === token.position;
    const button = el(
      "button.under",
      {
        "aria-label": `${group.label}, id ${token.ids}`,
        "aria-pressed": chosen,
        "data-key": `${row.name} ${token.position}`,
        onclick: () => send({ of: row.name, piece: token.position }),
        onpointerenter: () => light(token.span),
        onfocus: () => light(token.span),
        onpointerleave: () => light(),
        onblur: () => light(),
      },
      String(token[under]),
    );
    spans.set(button, token.span);
    return button;
  }

  function reading(row, scene, before) {
    const box = (group) =>
      el(
        `.box.${group.kind}`,
        {},
        el("span.token", {}, group.label),
        el(
          ".parts",
          {},
          group.tokens.map((token) => tokenButton(row, group, token, scene)),
        ),
      );
    const boxes = el(".boxes", { "data-of": row.name });
    const more = row.more > 0 && el("span.quiet", {}, `and ${row.more} more`);
    const { count = AT_A_TIME, top } = before.get(row.name) ?? {};
    const makers = [...row.groups.map((group) => () => box(group)), ...(more ? [() => more] : [])];
    fillAsScrolled(boxes, makers, count);
    if (top) queueMicrotask(() => (boxes.scrollTop = top));
    return el(
      ".row",
      {},
      name(row, row.about),
      el(".total", {}, el("b", {}, row.total), bar(row.share)),
      boxes,
    );
  }

  function absent(row) {
    const button = el("button.button", {}, row.button);
    button.onclick = () => {
      [button.disabled, button.textContent] = [true, "Fetching…"];
      send({ fetch: row.name, attempt: Date.now() });
    };
    return el(".row", {}, name(row, "not on this computer"), el("span"), el("div", {}, button));
  }

  return {
    update(scene) {
      const { sentence, under, picked, attempt } = scene;
      const choice = (row) => picked?.of === row.name && picked.position;
      const before = new Map(
        [...table.querySelectorAll(".boxes")]
          .filter((boxes) => boxes.scrollTop)
          .map((boxes) => [
            boxes.dataset.of,
            { count: boxes.children.length, top: boxes.scrollTop },
          ]),
      );
      patch(table, [
        [sentence, () => el("p.sentence", {}, sentence)],
        ["heads", heads],
        ...scene.rows.map((row) => [[row, under, choice(row)], () => reading(row, scene, before)]),
        ...scene.missing.map((row) => [[row, attempt], () => absent(row)]),
      ]);
      redraw(detail, picked && closeUp(picked));
    },
    destroy: hideTooltip,
  };
}

// Makes the first few children, and more whenever the last one comes near the view.
function fillAsScrolled(box, makers, first) {
  const watcher = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && add(AT_A_TIME), {
    root: box,
    rootMargin: "10px",
  });
  function add(count) {
    watcher.disconnect();
    box.append(...makers.splice(0, count).map((make) => make()));
    if (makers.length) watcher.observe(box.lastChild);
  }
  add(first);
}

function heads() {
  const keys = Object.entries(KINDS).map(([kind, text]) => el(`span.box.${kind}`, {}, text));
  return el(
    ".row.heads",
    {},
    el("span", {}, "Method · vocabulary size"),
    el("span", {}, "Tokens"),
    el(".keys", {}, el("span", {}, "· is a space. Click a token to look closer."), keys),
  );
}

function name({ title, others }, about) {
  const sharers = others && el("small", {}, ` also ${others}`);
  return el(
    ".name",
    { tip: others && `Shared with ${others}` },
    el("span", {}, el("b", {}, title), sharers),
    el("small", {}, about),
  );
}

function closeUp({ label, title, about, bytes, spellings, spelled, decoded, verdict }) {
  const box = (top, bottom) => el(".box", {}, el("span.token", {}, top), el("small", {}, bottom));
  const byte = ([character, hex]) => box(character || "?", hex);
  const spelling = ({ text, ids, labels }) => [
    el("span.token", {}, text),
    el("span.quiet", {}, "→"),
    el(
      ".ids",
      {},
      ids.map((id, i) =>
        el("span.box", {}, el("span.token", {}, labels[i]), el("small", {}, String(id))),
      ),
    ),
  ];
  const section = (heading, body) => el("section", {}, el("h2", {}, heading), body);
  return [
    el(".chosen", {}, el("span.token", {}, label), el("span.quiet", {}, title)),
    el("p", {}, about),
    bytes.length > 0 && section("Its bytes, in UTF-8", el(".boxes", {}, bytes.map(byte))),
    spellings.length > 0 && section(spelled, el(".spellings", {}, spellings.map(spelling))),
    section(verdict, el("p.decoded", {}, decoded)),
  ];
}
