// What the part of the address after `#` asks for. A browser never sends that part to the server.

/** Browsers take longer addresses, but little else does. */
export const MAX_LINK_LETTERS = 200_000;

/**
 * @typedef {object} DroppedZip
 * @property {string} name
 * @property {Uint8Array} bytes
 */

const fields = new URLSearchParams(location.hash.slice(1));

/**
 * A dropped zip gets past the reload in the history, which works even if the storage is full or blocked.
 * @type {DroppedZip | undefined}
 */
const droppedZip = history.state?.zip;
history.replaceState(null, "");

export function requested() {
  const isFromZip = droppedZip !== undefined || fields.has("share");
  const field = (/** @type {string} */ name) => (isFromZip ? null : fields.get(name));
  const tutorial = field("tutorial");
  return {
    project: field("project"),
    map: field("map"),
    seed: field("seed"),
    tutorial: tutorial === null ? null : tutorial !== "no",
    language: tutorial === "en" || tutorial === "es" ? tutorial : null,
    isSharedLink: fields.has("share"),
    zipName: droppedZip?.name,
  };
}

/** A link that is too long or is not base64 gives no bytes, which the program reports as a damaged link. */
export function requestedZip() {
  if (droppedZip) return droppedZip.bytes;
  const text = fields.get("share") ?? "";
  const isReadable = text.length <= MAX_LINK_LETTERS && text.length % 4 !== 1 && /^[\w-]*$/.test(text);
  const binary = isReadable ? atob(text.replaceAll("-", "+").replaceAll("_", "/")) : "";
  return Uint8Array.from(binary, (letter) => letter.charCodeAt(0));
}

/** @param {number[]} zip */
export function linkTo(zip) {
  const base64 = btoa(zip.map((byte) => String.fromCharCode(byte)).join(""));
  const text = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${location.origin}${location.pathname}#share=${text}`;
}

/**
 * Makes the address say what is open, so that a reload opens the same.
 * @param {import("./program.js").State} state
 */
export function show({ project, map, seed, tutorial, isUnstored }) {
  // A copy that is not stored would be gone after a reload, so the link that made it stays.
  if (isUnstored && !project.isOwn) return;
  const shown = new URLSearchParams(tutorial ? { tutorial } : { map, seed });
  if (!project.isOwn) shown.set("project", project.id);
  history.replaceState(null, "", `#${shown}`);
}

/**
 * Starts the program again on another address.
 * @param {Record<string, string>} newFields
 */
export function open(newFields) {
  history.replaceState(null, "", `#${new URLSearchParams(newFields)}`);
  location.reload();
}

/** @param {DroppedZip} zip */
export function openZip(zip) {
  history.replaceState({ zip }, "");
  location.reload();
}
