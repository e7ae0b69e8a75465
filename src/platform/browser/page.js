// Dropped files, composed text and the clipboard, none of which winit gives a canvas.

/**
 * @typedef {object} DroppedFile
 * @property {string} name
 * @property {Uint8Array | undefined} bytes Undefined if the file was not read.
 * @property {boolean} isTooLarge
 */

/** @type {DroppedFile[]} */
const droppedFiles = [];
let isListening = false;

/**
 * The field that has the focus while the user types. A browser composes accents only in a real field.
 * @type {HTMLInputElement | undefined}
 */
let hiddenField;
/**
 * The canvas that the hidden field stands in for.
 * @type {HTMLCanvasElement | undefined}
 */
let typingCanvas;
/**
 * The keys that the hidden field has got, and the canvas has not yet.
 * @type {KeyboardEvent[]}
 */
const waitingKeys = [];

/**
 * @param {number} maxBytes
 * @returns {DroppedFile | undefined}
 */
export function takeDroppedFile(maxBytes) {
  if (!isListening) {
    isListening = true;
    listenForDrops(maxBytes);
    listenForClipboardKeys();
  }
  return droppedFiles.shift();
}

/** @param {number} maxBytes */
function listenForDrops(maxBytes) {
  addEventListener("dragover", (event) => {
    if (event.target instanceof HTMLCanvasElement) event.preventDefault();
  });
  addEventListener("drop", async (event) => {
    if (!(event.target instanceof HTMLCanvasElement)) return;
    event.preventDefault();
    const files = [...(event.dataTransfer?.files ?? [])];
    // Files that are dropped together arrive in one frame, since one may name another.
    droppedFiles.push(...(await Promise.all(files.map((file) => read(file, maxBytes)))));
  });
}

/**
 * @param {File} file
 * @param {number} maxBytes
 * @returns {Promise<DroppedFile>}
 */
async function read(file, maxBytes) {
  const isTooLarge = file.size > maxBytes;
  const content = isTooLarge ? undefined : await file.arrayBuffer().catch(() => undefined);
  return { name: file.name, bytes: content && new Uint8Array(content), isTooLarge };
}

/** winit cancels every key, and the browser would then not copy or paste. So it gets a copy of those keys. */
function listenForClipboardKeys() {
  const pass = (/** @type {KeyboardEvent} */ event) => {
    if (event.isTrusted && event.target instanceof HTMLCanvasElement && isClipboardKey(event)) {
      event.stopPropagation();
      event.target.dispatchEvent(new KeyboardEvent(event.type, event));
    }
  };
  addEventListener("keydown", pass, { capture: true });
}

/** @param {KeyboardEvent} event */
function isClipboardKey(event) {
  return (event.ctrlKey || event.metaKey) && !event.altKey && ["c", "x", "v"].includes(event.key.toLowerCase());
}

/**
 * Moves the focus to the hidden field. It is put at the text cursor, where an input method shows its choices.
 * @param {number} x
 * @param {number} y
 */
export function startTyping(x, y) {
  queueMicrotask(deliverKeys);
  if (!(document.activeElement instanceof HTMLCanvasElement)) return;
  typingCanvas = document.activeElement;
  hiddenField ??= createHiddenField();
  const corner = typingCanvas.getBoundingClientRect();
  hiddenField.style.left = `${corner.left + x}px`;
  hiddenField.style.top = `${corner.top + y}px`;
  hiddenField.focus({ preventScroll: true });
}

export function stopTyping() {
  queueMicrotask(deliverKeys);
  if (hiddenField && document.activeElement === hiddenField) typingCanvas?.focus({ preventScroll: true });
}

function createHiddenField() {
  const field = document.createElement("input");
  field.style.cssText = "position: fixed; width: 1px; height: 1px; opacity: 0; pointer-events: none";
  field.tabIndex = -1;
  field.autocapitalize = "off";
  field.autocomplete = "off";
  document.body.append(field);

  // winit would take this move of the focus to mean that the game has lost it.
  const hideBlur = (/** @type {FocusEvent} */ event) => {
    if (event.relatedTarget === field) event.stopPropagation();
  };
  addEventListener("blur", hideBlur, { capture: true });
  field.addEventListener("keydown", forwardKey);
  field.addEventListener("keyup", forwardKey);
  field.addEventListener("paste", (event) => event.preventDefault());
  field.addEventListener("compositionend", () => forwardText(field));
  field.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) forwardText(field);
  });
  return field;
}

/** @param {KeyboardEvent} event */
function forwardKey(event) {
  if (event.isComposing || ["Dead", "Process", "Unidentified"].includes(event.key)) return;
  // A letter is sent once the field has it, since only then is it known whether an accent goes with it.
  const isLetter = [...event.key].length === 1;
  const isAltGraph = event.ctrlKey && event.altKey;
  const isShortcut = (event.ctrlKey || event.metaKey) && !isAltGraph;
  if (isLetter && !isShortcut) return;

  // Windows reports AltGr as Ctrl and then AltGr, and egui takes no text while Ctrl is down.
  if (event.key === "AltGraph") {
    waitingKeys.push(new KeyboardEvent("keyup", { key: "Control", code: "ControlLeft" }));
  }
  if (!isClipboardKey(event)) event.preventDefault();
  waitingKeys.push(new KeyboardEvent(event.type, event));
}

/** @param {HTMLInputElement} field */
function forwardText(field) {
  for (const letter of field.value) {
    for (const type of ["keydown", "keyup"]) waitingKeys.push(new KeyboardEvent(type, { key: letter }));
  }
  field.value = "";
}

/**
 * Runs after each frame. bevy_egui gives every key of a frame the modifiers that are down at its end,
 * so a change of modifier that comes after another key waits for the next frame.
 */
function deliverKeys() {
  const isModifier = (/** @type {KeyboardEvent} */ event) => ["Control", "Meta", "Shift", "Alt"].includes(event.key);
  const end = waitingKeys.findIndex((event, index) => index > 0 && isModifier(event) && !isModifier(waitingKeys[index - 1]));
  for (const event of waitingKeys.splice(0, end === -1 ? waitingKeys.length : end)) typingCanvas?.dispatchEvent(event);
}
