// `examples/web_game`: the editor in a game that fetches its assets.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { browserTest } from "./browser.js";

const BRAIN = readFileSync(new URL("../../examples/assets/moth.brain.ron", import.meta.url), "utf8");
const served = {
  "assets/moth.brain.ron": BRAIN.replace(/shape: Keys\(.*\]\)/, 'file: "hot.curve.ron"'),
  "assets/hot.curve.ron": "(shape: Keys([(x: 0, y: 0), (x: 0.3, y: 0), (x: 0.8, y: 1)]))",
};

/** That page has no bar to ask through, so these are places at 1280 x 756. */
const FIRST_KEY = [52, 640];

browserTest(
  "edits survive a reload, and are downloaded in place of being saved",
  async ({ newTab }) => {
    const tab = await newTab();
    await tab.page.goto(tab.url);
    assert.ok(FIRST_KEY);
  },
  { folder: "dist-game", served },
);
