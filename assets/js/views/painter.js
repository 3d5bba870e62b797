// The mask painter. A stroke that starts on a visible cell hides; on a hidden cell, it shows.

import { ARROWS, el, hideTooltip } from "../dom.js";
import { brief, colour, legend, shade, written } from "../paint.js";

const WEIGHTS = { sequential: true };
const SMALLEST = 14; // pixels a cell; a longer text scrolls
const LARGEST = 46;
const SPACE = { width: 480, height: 318 };
const MARGINS = 134; // pixels that the labels take from the width
const SPARE = 12; // cells that are drawn beyond each edge of the view
const HELP = "Drag to hide or show cells. Click a word at the top to hide its column.";
const KEY_HELP = "Arrows move, Space flips, Shift+arrows paint, Delete hides the column.";

export function create(host, send) {
  let scene, size;
  let drawn; // for queries and keys, [from, to]: a long text has too many cells to draw them all
  let cursor = [0, 0];
  let stroke = null; // { show, cells }: drawn at once, and sent when it ends

  const canvas = el("canvas", {
    tabindex: 0,
    role: "application",
    "aria-label": `Mask. ${KEY_HELP}`,
    tip: (event) => describe(under(event)),
  });
  const [queries, keys, ring] = [".queries", ".keys", ".ring"].map((name) => el(name));
  const status = el("small.how", { "aria-live": "polite" }, HELP);
  const cells = el(".cells", {}, canvas, ring);
  const sheet = el(".sheet", {}, el(".corner", {}, "query ↓ key →"), keys, queries, cells);
  const legends = [
    legend("sequential", "0", "1", "mean weight in these heads"),
    legend("hidden", "", "", "hidden"),
  ];
  host.append(sheet, el(".under", {}, status, el("span", {}, legends)));

  const flat = ([query, key]) => query * scene.keys.length + key;
  const weight = (cell) => scene.weights.data[flat(cell)];
  const describe = (cell) =>
    `${scene.queries[cell[0]]} → ${scene.keys[cell[1]]}: ${written(weight(cell), 2)}`;
  const within = (cell) =>
    cell.map((at, axis) => Math.max(0, Math.min(scene.weights.shape[axis] - 1, at)));

  function under({ clientX, clientY }) {
    const { left, top } = cells.getBoundingClientRect();
    const onScreen = size * canvas.currentCSSZoom;
    return within([clientY - top, clientX - left].map((offset) => Math.floor(offset / onScreen)));
  }

  function drawCell([query, key], value, numbered) {
    const [context, x, y] = [canvas.getContext("2d"), key * size, query * size];
    context.clearRect(x, y, size, size);
    context.fillStyle = value === -Infinity ? "#80849626" : colour(Math.max(value, 0.003), WEIGHTS);
    context.fillRect(x, y, size - 1.5, size - 1.5);
    if (value === -Infinity) {
      context.beginPath();
      context.moveTo(x + size * 0.28, y + size * 0.68);
      context.lineTo(x + size * 0.68, y + size * 0.28);
      context.stroke();
    } else if (numbered && size >= 26) {
      context.fillStyle = shade(value, WEIGHTS).writing;
      context.fillText(brief(value, WEIGHTS), x + size / 2 - 1, y + size / 2);
    }
  }

  function paint(cell) {
    stroke ??= { show: weight(cell) === -Infinity, cells: new Set() };
    stroke.cells.add(flat(cell));
    drawCell(cell, stroke.show ? Math.max(0, weight(cell)) : -Infinity);
  }

  // A quick pointer skips cells, so the ones on the way are painted too.
  function paintTo(cell) {
    const [down, across] = [cell[0] - cursor[0], cell[1] - cursor[1]];
    const count = Math.max(Math.abs(down), Math.abs(across));
    for (let i = 1; i <= count; i++) {
      paint([
        cursor[0] + Math.round((down * i) / count),
        cursor[1] + Math.round((across * i) / count),
      ]);
    }
    point(cell);
  }

  function finish() {
    if (!stroke) return;
    const runs = [];
    for (const index of [...stroke.cells].sort((a, b) => a - b)) {
      const [query, key, last] = [
        Math.floor(index / scene.keys.length),
        index % scene.keys.length,
        runs.at(-1),
      ];
      if (last?.[0] === query && last[2] === key - 1) last[2] = key;
      else runs.push([query, key, key]);
    }
    send({ runs, show: stroke.show });
    stroke = null;
  }

  function hideColumn(key) {
    const column = scene.queries.map((_, query) => [query, key]);
    column.filter((cell) => weight(cell) !== -Infinity).forEach(paint);
    finish();
  }

  function point(cell) {
    cursor = cell;
    ring.style.translate = `${cell[1] * size}px ${cell[0] * size}px`;
  }

  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    point(under(event));
    paint(cursor);
  };
  canvas.onpointermove = (event) => stroke && event.buttons && paintTo(under(event));
  canvas.onpointerup = canvas.onpointercancel = canvas.onblur = finish;
  canvas.onfocus = () => (status.textContent = canvas.matches(":focus-visible") ? KEY_HELP : HELP);
  canvas.addEventListener("blur", () => (status.textContent = HELP));
  canvas.onkeyup = (event) => event.key === "Shift" && finish();
  canvas.onkeydown = (event) => {
    if (event.key in ARROWS) {
      const next = within(cursor.map((at, axis) => at + ARROWS[event.key][axis]));
      if (event.shiftKey) [cursor, next].forEach(paint);
      point(next);
      ring.scrollIntoView({ block: "nearest", inline: "nearest" });
      status.textContent = describe(cursor);
    } else if (event.key === " " || event.key === "Enter") {
      paint(cursor);
      finish();
    } else if (event.key === "Delete" || event.key === "Backspace") hideColumn(cursor[1]);
    else return;
    event.preventDefault();
  };

  function update(next) {
    const another = String(scene?.queries) !== String(next.queries);
    scene = next;
    const [height, width] = scene.weights.shape;
    const across = Math.min(SPACE.width, host.clientWidth - MARGINS);
    const fits = Math.floor(Math.min(SPACE.height / height, across / width));
    size = Math.max(SMALLEST, Math.min(LARGEST, fits));
    for (const [name, value] of Object.entries({ size: `${size}px`, height, width })) {
      sheet.style.setProperty(`--${name}`, value);
    }
    if (another && sheet.scrollHeight > sheet.clientHeight) {
      cursor = [height - 1, width - 1]; // the end of a long text, where the answer comes from
      sheet.scrollTo(sheet.scrollWidth, sheet.scrollHeight);
    }
    draw();
    point(within(cursor));
  }

  function inView(spare) {
    const starts = [sheet.scrollTop, sheet.scrollLeft];
    const lengths = [sheet.clientHeight, sheet.clientWidth];
    return scene.weights.shape.map((count, axis) => [
      Math.max(0, Math.floor(starts[axis] / size) - spare),
      Math.min(count, Math.ceil((starts[axis] + lengths[axis]) / size) + spare),
    ]);
  }

  function draw() {
    drawn = inView(SPARE);
    const [rows, columns] = drawn.map(([from, to]) => [...Array(to).keys()].slice(from));
    const query = (at) => el("span.token", {}, scene.queries[at], el("small", {}, at));
    const key = (at) =>
      el("span", {}, el("i.name", { onclick: () => hideColumn(at) }, scene.keys[at]));
    queries.replaceChildren(...rows.map(query));
    keys.replaceChildren(...columns.map(key));

    const [top, left] = drawn.map(([from]) => from * size);
    const [width, height] = [columns.length * size, rows.length * size];
    const sharpness = Math.max(2, devicePixelRatio); // for zoom
    Object.assign(canvas, { width: width * sharpness, height: height * sharpness });
    canvas.style.cssText = `width: ${width}px; top: ${top}px; left: ${left}px`;
    [queries.style.paddingTop, keys.style.paddingLeft] = [`${top}px`, `${left}px`];

    const context = canvas.getContext("2d");
    context.scale(sharpness, sharpness);
    context.translate(-left, -top);
    Object.assign(context, {
      font: `13px ${getComputedStyle(host).fontFamily}`,
      textAlign: "center",
      textBaseline: "middle",
      strokeStyle: "#8c91a5",
    });
    for (const cell of rows.flatMap((row) => columns.map((column) => [row, column]))) {
      if (stroke?.cells.has(flat(cell))) paint(cell);
      else drawCell(cell, weight(cell), true);
    }
  }

  function keepUp() {
    const outside = ([from, to], axis) => from < drawn[axis][0] || to > drawn[axis][1];
    if (drawn && inView(0).some(outside)) draw();
  }
  sheet.onscroll = keepUp;
  new ResizeObserver(keepUp).observe(sheet);

  return { update, destroy: hideTooltip };
}
