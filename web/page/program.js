// Downloading the program, starting it, and talking to it. `src/bin/ganas/web/page.rs` is the other side.

import * as address from "./address.js";
import { progress, showError, showFailure, status } from "./elements.js";

/**
 * @typedef {object} Project
 * @property {string} id
 * @property {string} title
 * @property {boolean} isOwn
 */

/**
 * @typedef {object} State
 * @property {Project} project
 * @property {Project[]} projects
 * @property {string} map
 * @property {string} seed
 * @property {string | null} tutorial The code of its language, if it is open.
 * @property {boolean} isUnstored
 * @property {boolean} hasWork
 */

/** @typedef {{ name: string } & Record<string, unknown>} Command */

/** @type {string[]} */
const waitingRequests = [];
/** @type {((json: string) => void)[]} */
const answerHandlers = [];

/**
 * Asks the program for something, which it answers in its next frame.
 * @param {Command} command
 * @returns {Promise<any>}
 */
export async function request(command) {
  waitingRequests.push(JSON.stringify({ id: answerHandlers.length, command }));
  const outcome = JSON.parse(await new Promise((resolve) => answerHandlers.push(resolve)));
  if ("Err" in outcome) throw new Error(outcome.Err);
  return outcome.Ok;
}

/** Returns what this browser lacks, if anything. */
export function missingFeature() {
  if (typeof WebAssembly === "undefined") return "WebAssembly";
  const graphics = document.createElement("canvas").getContext("webgl2");
  graphics?.getExtension("WEBGL_lose_context")?.loseContext();
  return graphics ? undefined : "WebGL2";
}

/** @param {(state: State) => void} showState Called after the first frames, and at each change. */
export async function start(showState) {
  const ganasPage = {
    address: () => JSON.stringify(address.requested()),
    zip: address.requestedZip,
    nextRequest: () => waitingRequests.shift(),
    answer: (/** @type {number} */ id, /** @type {string} */ json) => answerHandlers[id](json),
    showState: (/** @type {string} */ json) => showState(JSON.parse(json)),
    showError,
    showFailure,
    request,
  };
  Object.assign(globalThis, { ganasPage });

  // The program's folder is named after its content, so a cache never mixes the files of two builds.
  const { folder, compressedBytes } = await (await fetchWhole("program.json", "no-cache")).json();
  const [bindings, wasm] = await Promise.all([
    import(`./${folder}/ganas.js`),
    download(`${folder}/ganas.bin`, compressedBytes),
  ]);
  status.textContent = "Starting…";
  progress.removeAttribute("value");
  await bindings.default({ module_or_path: wasm });
}

/**
 * @param {string} path
 * @param {RequestCache} cache
 */
async function fetchWhole(path, cache) {
  const response = await fetch(path, { cache });
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${path}`);
  return response;
}

/**
 * The page unpacks the file itself, so that it is small on every host.
 * @param {string} path
 * @param {number} size
 */
async function download(path, size) {
  const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(1);
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      received += chunk.length;
      progress.value = received / size;
      status.textContent = `Downloading: ${megabytes(received)} of ${megabytes(size)} MB`;
      output.enqueue(chunk);
    },
  });
  const { body } = await fetchWhole(path, "default");
  const { XzReadableStream } = Reflect.get(globalThis, "xz-decompress");
  return new Response(new XzReadableStream(body?.pipeThrough(counter))).arrayBuffer();
}
