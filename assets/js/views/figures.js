// Puts a menu on each figure that Python offers, and carries out what is chosen in it.

import { el } from "../dom.js";

const ACTIONS = {
  savePng: "Save as PNG",
  saveSvg: "Save as SVG",
  showTable: "Table and CSV",
  showCode: "Copy as Python",
};

export function create(_host, send) {
  let places = [];
  let asked; // the newest choice, until Python has answered it
  const buttons = new Map(); // by place. Views redraw themselves, and each is put back.

  function ask(place, action) {
    asked = { place, action, serial: String(Date.now()) };
    // The pointer is left over the figure, where it would light something up.
    buttons.get(place).parentElement.dataset.figure = "waiting";
    send({ place, serial: asked.serial });
  }

  function attach() {
    for (const place of places) {
      if (!buttons.has(place))
        buttons.set(
          place,
          menuButton((action) => ask(place, action)),
        );
      const [figure, button] = [document.querySelector(place), buttons.get(place)];
      if (!figure || button.parentElement === figure) continue;
      const heading = figure.querySelector("h2, .gf-heading")?.textContent;
      button.firstChild.ariaLabel = `Save or copy the figure${heading ? `: ${heading}` : ""}`;
      figure.dataset.figure = "";
      figure.append(button);
    }
  }
  const watcher = new MutationObserver(attach);
  watcher.observe(document.body, { childList: true, subtree: true });

  async function carryOut({ place, action }, answer) {
    const actions = await import("../export/actions.js");
    await new Promise(requestAnimationFrame); // this run has also redrawn the figure
    attach();
    const figure = document.querySelector(place);
    buttons.get(place)?.firstChild.focus({ preventScroll: true });
    if (figure) await actions[action](figure, answer);
  }

  return {
    update(scene) {
      places = scene.places;
      for (const [place, button] of buttons) {
        if (!places.includes(place) && buttons.delete(place)) button.remove();
      }
      attach();
      if (scene.serial === asked?.serial) {
        Promise.resolve(scene.answer && carryOut(asked, scene.answer)).finally(release);
        asked = null;
      }
    },
    destroy() {
      watcher.disconnect();
      buttons.forEach((button) => button.remove());
    },
  };
}

function release() {
  for (const figure of document.querySelectorAll("[data-figure]")) figure.dataset.figure = "";
}

function menuButton(choose) {
  const item = ([action, label]) =>
    el(
      "button",
      {
        role: "menuitem",
        onclick() {
          menu.hidePopover();
          choose(action);
        },
      },
      label,
    );
  const items = Object.entries(ACTIONS).map(item);
  const menu = el("", { popover: "auto", role: "menu" }, items);
  const opener = el("button", { "aria-haspopup": "menu", title: "Save or copy" }, "⋮");
  opener.popoverTargetElement = menu;
  items[0].autofocus = true;

  menu.addEventListener("beforetoggle", () => {
    const { right, bottom } = opener.getBoundingClientRect();
    menu.style.zoom = 1 / opener.currentCSSZoom; // presenter mode would move it
    menu.style.setProperty("--right", `${right}px`);
    menu.style.setProperty("--bottom", `${bottom}px`);
  });
  menu.onkeydown = (event) => {
    event.stopPropagation(); // the page has its own uses for these keys
    if (event.key === "Tab") menu.hidePopover();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    items.at((items.indexOf(event.target) + step) % items.length).focus();
  };
  return el(".gf-figure-menu", { onclick: (event) => event.stopPropagation() }, opener, menu);
}
