// The Walkthrough: the map, the steps, and three cards about the current one.

import { centre, el, hideTooltip, redraw } from "../dom.js";
import { roam } from "../roaming.js";
import { transport, typing } from "../transport.js";
import { rowCard, stepCard } from "../walkthrough/cards.js";
import { animate, connect } from "../walkthrough/flow.js";
import { drawMap, drawRibbon } from "../walkthrough/map.js";
import { whyCard } from "../walkthrough/why.js";

const ROW_KEYS = { ArrowUp: -1, ArrowDown: 1 };

export function create(host, send) {
  let scene;
  let trail = []; // the numbers that were followed to get here
  let aboutOneNumber = false;

  // Presenter mode has room for the row or for one number's arithmetic, whichever was asked for.
  function ask(event) {
    aboutOneNumber = "cell" in event;
    send(event);
  }
  const buttons = transport({
    go(position) {
      trail = [];
      ask({ name: scene.stops[position] });
    },
    pause: 2200,
  });
  const actions = {
    go(event) {
      buttons.stop();
      trail = [];
      ask(event);
    },
    follow(name, cell) {
      buttons.stop();
      trail.push({ name: scene.name, cell: scene.cell, value: scene.why.value });
      ask({ name, cell });
    },
    retrace() {
      const { name, cell } = trail.pop();
      ask({ name, cell });
    },
    words: () => send({ words: true }),
    open() {
      buttons.stop();
      send({ open: true });
    },
  };

  const [map, text, pills, cards] = [".scroller", ".text", "nav.pills", ".cards"].map((s) => el(s));
  pills.ariaLabel = "Steps";
  host.append(roam(map, "Map of the model"), text, el(".steps", {}, buttons.element, pills), cards);

  function onKey(event) {
    if (!(event.key in ROW_KEYS) || typing(event)) return;
    const row = scene.map.row + ROW_KEYS[event.key];
    if (row < 0 || row >= scene.map.allRows.length) return;
    event.preventDefault();
    actions.go({ pos: row });
  }
  addEventListener("keydown", onKey);
  const main = host.closest("main");
  const resized = new ResizeObserver(() => {
    // Presenter mode gives the map whatever height is left under the prompt and any notices.
    host.style.setProperty("--above", `${host.getBoundingClientRect().top + main.scrollTop}px`);
    if (scene) connect(map.firstChild, scene);
  });
  resized.observe(map);
  resized.observe(main.firstElementChild);

  return {
    update(next) {
      const moved = scene && scene.name !== next.name;
      if (String(scene?.map.allRows) !== String(next.map.allRows) && !moved) trail = [];
      scene = next;
      host.dataset.step = scene.name;
      cards.classList.toggle("one-number", aboutOneNumber);
      buttons.update(scene.stops.indexOf(scene.name), scene.stops.length - 1);
      drawMap(map, scene, actions);
      drawRibbon(text, scene.map, actions);
      redraw(
        pills,
        scene.pills.map((part) => pillsOf(part, scene.name, actions)),
      );
      redraw(
        cards,
        stepCard(scene, actions),
        rowCard(scene, actions),
        whyCard(scene, actions, trail),
      );
      for (const box of host.querySelectorAll(".scroller, .pills, .bars, .ribbon, .pieces")) {
        centre(box, box.querySelector(".current"));
      }
      connect(map.firstChild, scene);
      if (moved) animate(map.firstChild, scene);
    },
    destroy() {
      buttons.destroy();
      resized.disconnect();
      removeEventListener("keydown", onKey);
      hideTooltip();
    },
  };
}

function pillsOf({ title, stops, open }, current, actions) {
  const pill = (label, name, is) =>
    el(
      "button.pill",
      {
        is,
        "aria-current": is.current ? "step" : null,
        "data-key": name,
        onclick: () => actions.go({ name }),
      },
      label,
    );
  if (!open) return pill(title, stops[0].name, { part: true });
  const reached = stops.findIndex(({ name }) => name === current);
  return el(
    ".open",
    {},
    el("b", {}, title),
    stops.map(({ label, name }, i) =>
      pill(label, name, { done: i < reached, current: i === reached }),
    ),
  );
}
