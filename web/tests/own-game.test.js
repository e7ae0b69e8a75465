// `examples/web_game`: the editor in a game that fetches its assets. Its page cannot be inspected, so this reads pixels.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Tab, browserTest, until } from "./browser.js";
import { desktopFolder } from "./desktop.js";

const CURVE = "assets/hot.curve.ron";
const BRAIN = readFileSync(new URL("../../examples/assets/moth.brain.ron", import.meta.url), "utf8");
const served = {
  "assets/moth.brain.ron": BRAIN.replace(/shape: Keys\(.*\]\)/, 'file: "hot.curve.ron"'),
  [CURVE]: "(shape: Keys([(x: 0.3, y: 0), (x: 0.8, y: 1)]))",
};

const FIRST_KEY = [250, 641];
const RAISED_KEY = [250, 500];
const PAUSE = [42, 698];
const DOWNLOAD = [1233, 720];
const GHOST_STRIP = [900, 745];
const WHITE = "255,255,255";

class GameTab extends Tab {
  async frames(count) {
    for (let frame = 0; frame < count; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  async colourAt([x, y]) {
    const picture = await this.page.screenshot({ clip: { x, y, width: 1, height: 1 } });
    return this.page.evaluate(async (bytes) => {
      const canvas = new OffscreenCanvas(1, 1).getContext("2d");
      canvas.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
      return canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).join();
    }, Array.from(picture));
  }

  seeKeyAt(point) {
    return until(`a key at ${point}`, async () => (await this.colourAt(point)) === WHITE);
  }
}

browserTest(
  "a web game's edits give ghosts, survive a reload, and are downloaded for its server",
  async ({ newTab }) => {
    const { page, url } = await newTab();
    const tab = new GameTab(page, url);
    await page.goto(url);
    await tab.seeKeyAt(FIRST_KEY);
    await tab.frames(10);
    await tab.clickAt(PAUSE);
    const withNoGhosts = await tab.colourAt(GHOST_STRIP);
    await tab.drag(FIRST_KEY, [250, 620], RAISED_KEY, RAISED_KEY);
    await until("the ghosts", async () => (await tab.colourAt(GHOST_STRIP)) !== withNoGhosts);

    await page.reload();
    await tab.seeKeyAt(RAISED_KEY);
    const desktop = desktopFolder();
    desktop.write("edited.zip", await tab.downloadBy(() => tab.clickAt(DOWNLOAD)));
    desktop.run("play edited.zip");
    assert.ok(await tab.stored(/unsaved-.*json/));

    served[CURVE] = desktop.read("edited/hot.curve.ron");
    await page.reload();
    await until("the edits to count as saved", async () => (await tab.stored(/unsaved-.*json/)) === undefined);
    await tab.seeKeyAt(RAISED_KEY);
  },
  { folder: "dist-game", served },
);
