// The page's elements, and its two kinds of message. Text is only ever set as text, never as HTML.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`index.html has no ${kind.name} with the id ${id}`);
  return found;
}

export const canvas = element("game", HTMLCanvasElement);
export const cover = element("cover", HTMLElement);
export const status = element("status", HTMLElement);
export const progress = element("progress", HTMLProgressElement);

/**
 * Shows a message over the playground, which goes on.
 * @param {string} text
 */
export function showError(text) {
  element("message-text", HTMLElement).textContent = text.trim();
  element("message", HTMLDialogElement).showModal();
}

/**
 * Shows why the playground cannot run, in its place.
 * @param {string} text
 */
export function showFailure(text) {
  status.textContent = text;
  progress.hidden = true;
  cover.hidden = false;
  cover.classList.add("failed");
}
