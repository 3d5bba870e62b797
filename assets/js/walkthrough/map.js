// The map. Each token keeps to one row, from its id on the left to the prediction on the right.

import { item } from "../bridge.js";
import { el, patch } from "../dom.js";
import { bar, brief, legend, picture, shade, written } from "../paint.js";
import { roam } from "../roaming.js";

const MOST_CELLS = 16; // keys; beyond that a row of the matrix is a picture
const MOST_NUMBERS = 10; // keys; beyond that the cells are too narrow for digits

// A step changes only a few columns, and the others stay.
export function drawMap(box, scene, actions) {
  const { map, name } = scene;
  const vars = { rows: map.rows.length, at: map.row - map.rows[0].at, keys: map.keys.length };
  const shared = [map.rows, map.allRows, map.row, map.keys, map.key, map.ids, map.strip];
  const zone = (which) =>
    map.columns
      .filter((column) => column.zone === which)
      .map((column) => [
        [column, column.name === name && scene.cell, inPlay(column, scene)],
        () => drawColumn(column, scene, actions),
      ]);
  patch(box, [[shared, () => el(".map", { vars })]]);
  patch(box.firstChild, [
    ["band", () => el(".band")],
    [name === map.ids, () => tokens(scene, actions)],
    ...zone("input"),
    ["block", () => el(".block")],
    ...zone("output"),
    [[map.output, map.output.names.includes(name)], () => prediction(scene, actions)],
    ["legends", () => legends(map)],
  ]);
  patch(box.querySelector(".block"), [
    [[map.stacks, map.heads, map.head, map.headNote], () => chooser(map, actions)],
    ...zone("block"),
  ]);
}

function legends({ strip }) {
  return el(
    ".legends",
    {},
    legend("diverging", "−", "+", `first ${strip} values of each vector`),
    el("span", {}, legend("sequential", "0", "1", "weight"), legend("hidden", "", "", "hidden")),
  );
}

// The whole of a long text, of which the map shows a few rows.
export function drawRibbon(box, map, actions) {
  if (map.allRows.length === map.rows.length) return patch(box, []);
  const token = (label, at) =>
    el(
      "button.token",
      {
        is: { current: at === map.row, shown: map.rows.some((row) => row.at === at) },
        vars: map.cross ? {} : shade(map.weights.data[at], { sequential: true }),
        tabindex: -1,
        tip: `Position ${at}${map.cross ? "" : `, weight ${written(map.weights.data[at], 2)}`}`,
        onclick: () => actions.go({ pos: at }),
      },
      label,
    );
  const shown = `Rows ${map.rows[0].at} to ${map.rows.at(-1).at} of ${map.allRows.length}.`;
  const shading = map.cross ? "" : " Shading: the chosen row's weights.";
  const inputs = [map.allRows, map.rows, map.row, map.cross, map.weights];
  patch(box, [
    [shown + shading, () => el("p.quiet", {}, `${shown} Click a token, or press ↑ ↓.${shading}`)],
    [inputs, () => roam(el(".ribbon", {}, map.allRows.map(token)), "The whole text")],
  ]);
}

function heading(title, size, onclick) {
  return el(
    "button.heading",
    { onclick, "data-key": `heading ${title}` },
    el("b", {}, title),
    el("small", {}, size),
  );
}

function tokens({ map, name }, actions) {
  const row = ({ at, label, id }) =>
    el(
      ".row",
      { is: { chosen: at === map.row }, "data-row": at },
      el(
        "button.token",
        {
          tip: `Position ${at}: ${label}`,
          "data-key": `row ${at}`,
          onclick: () => actions.go({ pos: at }),
        },
        label,
      ),
      el(
        "button.id",
        { tabindex: -1, onclick: () => actions.go({ name: map.ids, cell: [at] }) },
        id,
      ),
    );
  return el(
    ".column.tokens",
    { is: { current: name === map.ids }, "data-names": map.ids },
    heading("Tokens", "ids", () => actions.go({ name: map.ids })),
    el(".rows", {}, map.rows.map(row)),
  );
}

function chooser(map, actions) {
  const blocks = ({ title, note, blocks: names, current }) =>
    el(
      ".blocks",
      { is: { many: names.length * map.stacks.length > 16 } },
      el("b", {}, current === null ? title : `${title} ${current}`, note && el("small", {}, note)),
      names.map((name, layer) =>
        el(
          "button",
          {
            is: { on: layer === current },
            "aria-label": `${title} ${layer}`,
            "aria-pressed": layer === current,
            "data-key": `${title} ${layer}`,
            onclick: () => actions.go({ name }),
          },
          layer,
        ),
      ),
    );
  const head = (index) =>
    el(
      "button",
      {
        is: { on: index === map.head },
        "aria-label": `Head ${index}`,
        "aria-pressed": index === map.head,
        "data-key": `head ${index}`,
        tip: `Head ${index}`,
        onclick: () => actions.go({ head: index }),
      },
      picture(item(map.heads, index), { sequential: true }, { width: map.heads.shape[2] }),
    );
  return el(
    ".chooser",
    {},
    map.stacks.map(blocks),
    el(
      ".heads",
      {},
      el("b", {}, `Head ${map.head}`, map.headNote && el("small", {}, map.headNote)),
      Array.from({ length: map.heads.shape[0] }, (_, index) => head(index)),
    ),
  );
}

// Whether a column belongs to the part that is being explained. Presenter mode widens those.
function inPlay({ names }, { pills, inputs }) {
  const stops = pills.filter(({ open }) => open).flatMap((part) => part.stops);
  return names.some((name) => inputs.includes(name) || stops.some((stop) => stop.name === name));
}

function drawColumn(column, scene, actions) {
  const { map } = scene;
  const shared = { "data-names": column.names.join(" "), "data-skip": column.skip };
  if (column.folded) {
    const unfold = el(
      "button",
      { onclick: () => actions.go({ name: column.folded }), "data-key": `unfold ${column.title}` },
      column.title,
    );
    return el(".column.folded", shared, unfold);
  }
  const current = column.name === scene.name;
  const count = column.values.shape[0];
  const cellAt = (row, col) => column.cell.map((axis) => ({ row, col })[axis] ?? axis);
  const chosenRow = column.fromEncoder ? map.key : map.row;

  function row(index) {
    const at = column.first + index;
    const label = (column.fromEncoder ? map.keys : map.allRows)[at];
    const values = item(column.values, index);
    const options = {
      describe: (col) => (column.square ? `${label} → ${map.keys[col]}` : `${label}, value ${col}`),
      pick: (col) => actions.go({ name: column.name, cell: cellAt(at, col) }),
      marked: at === chosenRow && (column.square ? map.key : current && scene.cell.at(-1)),
    };
    if (options.marked === false) delete options.marked;
    const drawn = column.square && map.keys.length <= MOST_CELLS ? cells : picture;
    return el(
      ".row",
      { "data-row": at },
      column.adds && el("span.plus", {}, "+"),
      column.title === "Encoder" && el("span.token", {}, label),
      drawn(values, column, options),
    );
  }
  const skipped = column.fromEncoder ? 0 : column.first - map.rows[0].at;
  return el(
    `.column.${column.square ? "square" : column.title.toLowerCase()}`,
    {
      ...shared,
      is: {
        current,
        near: inPlay(column, scene),
        more: column.more,
        adds: column.adds,
        source: column.fromEncoder,
      },
      vars: { count, skipped },
    },
    heading(column.title, column.size, () => actions.go({ name: column.name })),
    el(
      ".rows",
      {},
      Array.from({ length: count }, (_, index) => row(index)),
    ),
    column.square && keyLabels(map),
  );
}

function cells({ data }, scale, { describe, pick, marked }) {
  const cell = (value, key) =>
    el(
      "span.cell",
      {
        is: {
          hidden: value === -Infinity,
          marked: key === marked,
        },
        vars: shade(value, scale),
        tip: `${describe(key)}: ${written(value)}`,
        onclick: () => pick(key),
      },
      data.length <= MOST_NUMBERS && value !== -Infinity && brief(value, scale),
    );
  return el(".cells", {}, Array.from(data, cell));
}

function keyLabels({ keys, key }) {
  if (keys.length > MOST_CELLS) {
    return el(
      ".keys.ends",
      {},
      el("span", {}, "0"),
      el("b", {}, `key ${key}: ${keys[key]}`),
      el("span", {}, keys.length - 1),
    );
  }
  return el(
    ".keys",
    {},
    keys.map((label, at) => el("span", { is: { chosen: at === key } }, el("i", {}, label))),
  );
}

function prediction({ map: { output }, name }, actions) {
  const probs = output.names[1];
  const line = ({ label, share, text, cell }) =>
    el(
      cell ? "button.candidate" : ".candidate.others",
      {
        onclick: cell && (() => actions.go({ name: probs, cell })),
        tip: `${label} ${text}`,
        "data-key": cell && `candidate ${cell}`,
      },
      el("span.token", {}, label),
      bar(share),
      el("span.amount", {}, text),
    );
  return el(
    ".column.prediction",
    {
      is: { current: output.names.includes(name), wide: output.wide },
      "data-names": output.names.join(" "),
    },
    heading(output.title, output.note, () => actions.go({ name: probs })),
    el(".candidates", {}, output.bars.map(line)),
    el("small.between", {}, output.between),
  );
}
