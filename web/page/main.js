// Starts the page.

import * as address from "./address.js";
import * as bar from "./bar.js";
import { canvas, cover, element, showFailure } from "./elements.js";
import * as program from "./program.js";

const BROWSER_KEYS = ["F5", "F11", "F12"];
/** With Ctrl or Cmd, these reload, zoom, and go to the address bar. */
const BROWSER_SHORTCUTS = ["r", "l", "+", "=", "-", "0"];

/** @param {string} cause */
function showCrash(cause) {
  showFailure(`Ganas has stopped: ${cause}.\nThe edits that this browser has stored come back when you reload.`);
  element("ways-out", HTMLElement).hidden = false;
}

/**
 * winit cancels every key that reaches the canvas, so the browser's own are kept from it.
 * @param {KeyboardEvent} event
 */
function leaveToBrowser(event) {
  const isShortcut = (event.ctrlKey || event.metaKey) && BROWSER_SHORTCUTS.includes(event.key?.toLowerCase());
  if (isShortcut || BROWSER_KEYS.includes(event.key)) event.stopPropagation();
}

/** @param {import("./program.js").State} state */
function showState(state) {
  address.show(state);
  bar.show(state);
  if (!cover.hidden && !cover.classList.contains("failed")) {
    cover.hidden = true;
    canvas.focus();
  }
}

async function run() {
  const missing = program.missingFeature();
  if (missing) {
    showFailure(
      `This browser cannot run Ganas, because ${missing} is missing or turned off.\n` +
        "Try a current Chrome, Edge, Firefox or Safari, with hardware acceleration on.",
    );
    return;
  }

  bar.listen();
  element("reload", HTMLElement).addEventListener("click", () => location.reload());
  element("restart", HTMLElement).addEventListener("click", () => address.open({ map: "utility_simple" }));
  addEventListener("hashchange", () => location.reload());
  addEventListener("keydown", leaveToBrowser, { capture: true });
  canvas.addEventListener("webglcontextlost", () => showCrash("the browser took its graphics away"));
  addEventListener("error", (event) => {
    if (event.error instanceof WebAssembly.RuntimeError) showCrash("it met an error, which the console shows");
  });
  await program.start(showState).catch((error) => showCrash(error.message));
}

await run();
