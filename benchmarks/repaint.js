// Clocks that run inside the page, so that none of the driver's own waits is on them.

(() => {
  const QUIET = 120; // milliseconds without a change, after which a page counts as drawn
  const PATIENCE = 60_000;
  const STATE = "data-test-script-state";

  let heard = Infinity; // when the server began to answer
  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", () => (heard = Math.min(heard, performance.now())));
    }
  };

  // From `act` to the frame that shows the last change which the server's answer made, and to
  // the start of that answer.
  const timed = (act) =>
    new Promise((done, fail) => {
      const app = document.querySelector('[data-testid="stApp"]');
      let [painted, timer] = [0, null];
      function finish() {
        const busy = document.querySelector('.gf[aria-busy="true"], [data-testid="stSkeleton"]');
        if (painted < heard || busy || app.getAttribute(STATE) !== "notRunning") return wait();
        watcher.disconnect();
        done([painted - started, heard - started]);
      }
      function wait() {
        clearTimeout(timer);
        timer = setTimeout(finish, QUIET);
      }
      const watcher = new MutationObserver(() => {
        clearTimeout(timer);
        requestAnimationFrame(() =>
          setTimeout(() => {
            painted = performance.now();
            wait();
          }),
        );
      });
      const everything = { subtree: true, childList: true, characterData: true };
      watcher.observe(app, { ...everything, attributeFilter: [STATE] });
      heard = Infinity;
      const started = performance.now();
      setTimeout(() => fail(new Error("The page did not repaint.")), PATIENCE);
      act();
    });

  // Frames a second, for as long as `lasts()`.
  async function frameRate(lasts) {
    const frame = () => new Promise(requestAnimationFrame);
    const first = await frame();
    let [count, last] = [0, first];
    do [count, last] = [count + 1, await frame()];
    while (lasts());
    return (1000 * count) / (last - first);
  }

  const moving = () =>
    document
      .getAnimations()
      .some((one) => one.playState === "running" && one.effect.getTiming().iterations < Infinity);

  let pointing = null;
  window.clocks = {
    click: (element) => timed(() => element.click()),
    type(box, text) {
      box.focus();
      box.select();
      document.execCommand("insertText", false, text);
      const commit = new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true });
      return timed(() => box.dispatchEvent(commit));
    },
    animation: () => (moving() ? frameRate(moving) : null),
    startPointing() {
      pointing = { on: true };
      pointing.rate = frameRate(() => pointing.on);
    },
    stopPointing() {
      pointing.on = false;
      return pointing.rate;
    },
  };
})();
