// The bar above the playground.

import * as address from "./address.js";
import { canvas, element, showError } from "./elements.js";
import { request } from "./program.js";

/** Firefox keeps no more than 16 MiB in a history entry, which is how a zip gets past the reload. */
const MAX_ZIP_BYTES = 15 << 20;
/** Some chat and mail programs cut a link that is longer than this. */
const SAFE_LINK_LETTERS = 2000;

const projectMenu = element("project", HTMLSelectElement);
const seedField = element("seed", HTMLInputElement);
const fileChooser = element("files", HTMLInputElement);
const linkField = element("link", HTMLInputElement);

/** @type {import("./program.js").State | undefined} */
let shown;

/** @param {import("./program.js").State} state */
export function show(state) {
  shown = state;
  element("bar", HTMLElement).inert = false;
  element("playground", HTMLElement).ariaCurrent = String(state.tutorial === null);
  element("tutorial", HTMLElement).ariaCurrent = String(state.tutorial === "en");
  element("tutorial-es", HTMLElement).ariaCurrent = String(state.tutorial === "es");
  element("seed-label", HTMLElement).hidden = state.tutorial !== null;
  if (document.activeElement !== seedField) seedField.value = state.seed;

  const copies = state.projects.filter((project) => !project.isOwn);
  projectMenu.replaceChildren(new Option("My work", ""), ...copies.map(({ title, id }) => new Option(title, id)));
  projectMenu.value = state.project.isOwn ? "" : state.project.id;
  projectMenu.hidden = copies.length === 0;
  element("copy-note", HTMLElement).hidden = state.project.isOwn;
  element("delete", HTMLElement).hidden = state.project.isOwn;
}

export function listen() {
  on("playground", "click", () => openInThisProject({ tutorial: "no" }));
  on("tutorial", "click", () => openInThisProject({ tutorial: "en" }));
  on("tutorial-es", "click", () => openInThisProject({ tutorial: "es" }));
  on("project", "change", () => address.open(projectMenu.value ? { project: projectMenu.value } : {}));
  on("delete", "click", deleteProject);
  on("seed", "change", setSeed);
  on("open", "click", () => fileChooser.click());
  on("files", "change", async () => {
    await openFiles([...(fileChooser.files ?? [])]);
    fileChooser.value = "";
  });
  on("download", "click", () => request({ name: "download" }));
  on("share", "click", share);
  on("copy", "click", copyLink);
  for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("close", () => canvas.focus());

  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", takeDrop, { capture: true });
  addEventListener("beforeunload", (event) => {
    if (shown?.isUnstored && shown.hasWork) event.preventDefault();
  });
}

/**
 * Runs an action, shows its error if it has one, and gives the keyboard back to the playground.
 * @param {string} id
 * @param {string} eventType
 * @param {() => unknown} action
 */
function on(id, eventType, action) {
  element(id, HTMLElement).addEventListener(eventType, async () => {
    try {
      await action();
    } catch (error) {
      showError(error instanceof Error ? error.message : String(error));
    }
    canvas.focus();
  });
}

/** @param {Record<string, string>} fields */
function openInThisProject(fields) {
  address.open(shown && !shown.project.isOwn ? { ...fields, project: shown.project.id } : fields);
}

async function setSeed() {
  try {
    await request({ name: "setSeed", seed: seedField.value });
  } catch (error) {
    seedField.value = shown?.seed ?? "";
    throw error;
  }
}

async function deleteProject() {
  if (confirm(`Delete "${shown?.project.title}" from this browser, with any edits that you have made to it?`)) {
    await request({ name: "deleteProject" });
    address.open({});
  }
}

/** @type {DragEvent | undefined} */
let dropForCanvas;

/** @param {DragEvent} event */
function takeDrop(event) {
  if (event === dropForCanvas) return;
  event.preventDefault();
  event.stopPropagation();
  if (shown) openFiles([...(event.dataTransfer?.files ?? [])]).catch((error) => showError(error.message));
}

/**
 * A zip opens as a project of its own. Other files go to the editor, as if they had been dropped on the canvas.
 * @param {File[]} files
 */
async function openFiles(files) {
  const zip = files.find((file) => file.name.toLowerCase().endsWith(".zip"));
  if (zip && files.length > 1) throw new Error(`Open ${zip.name} by itself, and the other files after it.`);
  if (zip && zip.size > MAX_ZIP_BYTES) {
    throw new Error(`${zip.name} is larger than the page's limit of ${MAX_ZIP_BYTES >> 20} MiB. Open it on the desktop.`);
  }
  if (zip) return address.openZip({ name: zip.name, bytes: new Uint8Array(await zip.arrayBuffer()) });

  const dataTransfer = new DataTransfer();
  for (const file of files) dataTransfer.items.add(file);
  dropForCanvas = new DragEvent("drop", { dataTransfer, bubbles: true });
  canvas.dispatchEvent(dropForCanvas);
}

async function share() {
  /** @type {{ zip: number[], files: string[], map: string, seed: string }} */
  const { zip, files, map, seed } = await request({ name: "share" });
  const link = address.linkTo(zip);
  if (link.length > address.MAX_LINK_LETTERS) {
    throw new Error("Your work is too large for a link. Send the zip that Download gives.");
  }
  const edits = files.length === 0 ? "no edits" : `your versions of ${files.join(", ")}`;
  element("link-content", HTMLElement).textContent = `The link holds the map ${map}, the seed ${seed}, and ${edits}.`;
  element("link-note", HTMLElement).textContent =
    link.length > SAFE_LINK_LETTERS
      ? `Nothing is uploaded. It has ${link.length} letters, and some chat programs cut such a long link.`
      : "Nothing is uploaded. Whoever opens it gets a copy of their own.";
  linkField.value = link;
  element("copy", HTMLElement).textContent = "Copy the link";
  element("sharing", HTMLDialogElement).showModal();
}

/** A page that is not served securely has no clipboard. The link is then left selected. */
async function copyLink() {
  linkField.select();
  const isCopied = await navigator.clipboard?.writeText(linkField.value).then(
    () => true,
    () => false,
  );
  element("copy", HTMLElement).textContent = isCopied ? "Copied" : "Copy it with the keyboard";
}
