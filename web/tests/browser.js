// A real Chromium, a server with no special headers, and a way to use the canvas's controls by their names.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const SUBFOLDER = "/some/folder/";
const PATIENCE_MILLISECONDS = 90_000;
const OFFLINE_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"];
const SOFTWARE_GRAPHICS_FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];

/** Serves a folder from a subfolder. `replaced` holds texts to serve in place of files. */
async function serve(folder, replaced) {
  const server = createServer(async (request, response) => {
    const name = decodeURIComponent(request.url).slice(SUBFOLDER.length) || "index.html";
    const file = new URL(`../${folder}/${name}`, import.meta.url);
    const content = replaced[name] ?? (await readFile(file).catch(() => undefined));
    const isFound = content !== undefined && request.url.startsWith(SUBFOLDER);
    response.writeHead(isFound ? 200 : 404, { "content-type": TYPES[path.extname(name)] ?? "application/octet-stream" });
    response.end(content);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return server;
}

export async function launch({ folder = "dist", served = {}, ...options } = {}) {
  const server = await serve(folder, served);
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  // An emulated density alone does not reach the device pixels that winit measures.
  const density = `--force-device-scale-factor=${options.deviceScaleFactor ?? 1}`;
  const args = [...OFFLINE_FLAGS, ...SOFTWARE_GRAPHICS_FLAGS, density];
  const browser = await chromium.launch({ executablePath, args });
  const errors = [];

  /** A visitor has a storage of their own, which their tabs share. */
  async function newVisitor() {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ viewport: { width: 1280, height: 756 }, permissions, ...options });
    context.setDefaultTimeout(PATIENCE_MILLISECONDS);
    context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    context.on("weberror", (event) => errors.push(String(event.error())));
    const url = `http://127.0.0.1:${server.address().port}${SUBFOLDER}`;
    const newTab = async () => new Tab(await context.newPage(), url);
    return { context, newTab, open: async (address) => (await newTab()).open(address) };
  }

  async function close() {
    await browser.close();
    server.close();
  }
  return { ...(await newVisitor()), newVisitor, errors, close };
}

/** A test with a browser of its own, which fails if anything is logged as an error. */
export function browserTest(name, body, options) {
  test(name, async () => {
    const browser = await launch(options);
    try {
      await body(browser);
    } catch (error) {
      const picture = path.join(tmpdir(), `ganas-${name.replaceAll(/\W+/g, "-").slice(0, 30)}.png`);
      await browser.context.pages().at(-1)?.screenshot({ path: picture });
      console.log(`The page at the failure is in ${picture}`);
      throw error;
    } finally {
      await browser.close();
      assert.deepEqual(browser.errors, []);
    }
  });
}

export async function until(what, probe) {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  while (Date.now() < deadline) {
    const found = await probe();
    if (found) return found;
    await sleep(30);
  }
  throw new Error(`waited in vain for ${what}`);
}

export class Tab {
  constructor(page, url) {
    this.page = page;
    this.url = url;
  }

  async open(address = "") {
    await this.page.goto(new URL(address, this.url).href);
    return this.started();
  }

  async started() {
    await this.page.locator("#cover").waitFor({ state: "hidden" });
    // The first request only turns the descriptions on.
    await until("the controls", async () => (await this.inspect()).controls.length > 0);
    return this;
  }

  /** Does something that makes the page load again, and waits for that. */
  async restartBy(action) {
    await Promise.all([this.page.waitForEvent("load"), action()]);
    await this.started();
  }

  reload() {
    return this.restartBy(() => this.page.reload());
  }

  request(command) {
    return this.page.evaluate((command) => globalThis.ganasPage.request(command), command);
  }

  inspect() {
    return this.request({ name: "inspect" });
  }

  /** Each request is answered in a frame of its own. */
  async frames(count) {
    for (let frame = 0; frame < count; frame++) await this.inspect();
  }

  /** The last enabled control or text with this name, if there is one. A name may be a pattern. */
  async find(name) {
    const matches = (text) => (name instanceof RegExp ? name.test(text) : text === name);
    return (await this.inspect()).controls.findLast((control) => control.isEnabled && matches(control.name));
  }

  see(name) {
    return until(name, () => this.find(name));
  }

  seeBot(name, activity) {
    return until(`${name} to ${activity}`, async () => (await this.inspect()).bots[name] === activity);
  }

  /** A point of a control on the page, as shares of its width and height. */
  async pointIn(name, [across, down] = [0.5, 0.5]) {
    await this.see(name);
    await this.frames(2);
    const { x, y, width, height } = await this.see(name);
    const canvas = await this.page.locator("canvas").boundingBox();
    return [canvas.x + x + across * width, canvas.y + y + down * height];
  }

  async click(...names) {
    for (const name of names) await this.clickAt(await this.pointIn(name));
  }

  /** No frame is waited for while the button is down, since egui takes a long press for no click. */
  async clickAt(point) {
    await this.page.mouse.move(...point);
    await this.frames(1);
    await this.page.mouse.click(...point);
    await this.frames(3);
  }

  /** Presses at the first point, and releases at the last. */
  async drag(first, ...others) {
    const steps = [() => this.page.mouse.move(...first), () => this.page.mouse.down()];
    steps.push(...others.map((point) => () => this.page.mouse.move(...point)));
    for (const step of steps) {
      await step();
      await this.frames(1);
    }
    await this.page.mouse.up();
    await this.frames(3);
  }

  /** Drags a key of the curve to a point of the plot, whose height counts from the bottom. */
  async dragKey(key, x, y) {
    const from = await this.pointIn(key);
    const to = await this.pointIn("plot", [x, 1 - y]);
    await this.drag(from, [from[0] + 8, from[1] - 8], to, to);
  }

  async press(keys) {
    await this.page.keyboard.press(keys);
    await this.frames(3);
  }

  /** Drops files, given as texts or bytes by name, on the canvas. */
  async drop(files) {
    const entries = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
    await this.page.evaluate((entries) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of entries) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, entries);
  }

  /** Returns the bytes of the download that an action starts. */
  async downloadBy(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return readFile(await download.path());
  }

  /** The stored text of the first file whose project and path match. */
  stored(pattern) {
    const read = (pattern) => Object.entries(localStorage).find(([key]) => pattern.test(key))?.[1].slice(1);
    return this.page.evaluate(read, pattern);
  }
}
