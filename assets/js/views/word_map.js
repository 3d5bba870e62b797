// Words on a flat map, each with its label where Python found room for it.

import { centre, el, hideTooltip, redraw, svg, tooltip } from "../dom.js";
import { roam } from "../roaming.js";

const MARGIN = { across: 0.13, down: 0.08 }; // shares of the map that are left for labels
const CLOSEST = 8; // times
const SYMBOLS = {
  circle: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  square: "M-4-4h8v8h-8z",
  cross: "M-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
  x: "M0-2l2.5-2.5 2 2L2 0l2.5 2.5-2 2L0 2l-2.5 2.5-2-2L-2 0l-2.5-2.5 2-2z",
  diamond: "M0-8L8 0 0 8-8 0z",
};

export function create(host, send) {
  const plane = svg("svg");
  const frame = roam(el(".window", {}, plane), "Map of words");
  const zoomButton = (sign, label, by) =>
    el("button.button", { "aria-label": label, tip: label, onclick: () => zoomBy(by) }, sign);
  const [closer, farther] = [zoomButton("+", "Zoom in", 2), zoomButton("−", "Zoom out", 0.5)];
  host.append(frame, el(".zoom", {}, closer, farther));
  let zoom = 1;
  const showChosen = () => zoom > 1 && centre(frame, plane.querySelector(".chosen"));

  function zoomBy(factor) {
    zoom *= factor;
    [farther.disabled, closer.disabled] = [zoom === 1, zoom === CLOSEST];
    host.style.setProperty("--zoom", zoom);
    showChosen();
  }
  zoomBy(1);

  function point({ word, label, chosen, colour, symbol, at: [x, y], offset: [dx, dy] }) {
    const along = (share, margin) => `${100 * (margin + share * (1 - 2 * margin))}%`;
    const group = svg(
      "g",
      { class: chosen ? "word chosen" : "word", style: `--colour: ${colour}` },
      svg("line", leader(dx, dy, label)),
      svg("path", { d: SYMBOLS[symbol] }),
      svg("text", { x: dx, y: dy }, label),
    );
    group.onclick = () => send({ word });
    tooltip(group, () => `${label}. Click for its neighbours.`);
    const place = { x: along(x, MARGIN.across), y: along(y, MARGIN.down), overflow: "visible" };
    return svg("svg", place, group);
  }
  return {
    update({ words }) {
      redraw(plane, words.map(point));
      showChosen();
    },
    destroy: hideTooltip,
  };
}

// From the point to the edge of its label.
function leader(dx, dy, label) {
  const inside = Math.min((3 * label.length) / Math.abs(dx), 7 / Math.abs(dy), 1);
  return { x2: dx * (1 - inside), y2: dy * (1 - inside) };
}
