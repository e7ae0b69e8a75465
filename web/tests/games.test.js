import assert from "node:assert/strict";
import { browserTest, until } from "./browser.js";
import { desktopFolder } from "./desktop.js";

const MAPS = ["utility_simple", "utility_complex", "utility_vs_tree", "crowd", "football", "stealth", "stealth_large", "campus"];
const TRIALS = ["trial_trade_off", "trial_targets", "trial_noise", "trial_steps", "trial_change"];

browserTest("one seed gives the same trace as on the desktop, on every shipped map", async ({ open }) => {
  const tab = await open();
  await tab.click("Pause");
  const desktop = desktopFolder();
  for (const map of [...MAPS, ...TRIALS]) {
    const seconds = map === "crowd" || map === "stealth_large" ? 3 : 60;
    const { trace, summary } = await tab.request({ name: "trace", map, seed: 3, seconds });
    const expected = desktop.run(`sim ${map} --seed 3 --seconds ${seconds} --json --trace trace.jsonl`);
    const lines = trace.split("\n");
    for (const [index, line] of desktop.read("trace.jsonl").split("\n").entries()) {
      assert.equal(lines[index], line, `line ${index + 1} of ${map}`);
    }
    assert.equal(summary.trim(), expected.trim());
  }
});

browserTest("each game plays", async ({ open }) => {
  const tab = await open();
  for (const map of ["football", "stealth", "campus"]) {
    await tab.click("map", map);
    await until(map, () => tab.page.url().includes(map));
    const { seconds } = await tab.inspect();
    await until(`${map} to go on`, async () => (await tab.inspect()).seconds > seconds + 0.5);
    assert.ok(Object.values((await tab.inspect()).bots).some((activity) => activity !== null));
  }
});

browserTest("two bots are compared as on the desktop, while frames go on, and that can be stopped", async ({ open }) => {
  const tab = await open("#map=utility_vs_tree");
  const setSeeds = async (seeds) => {
    // The field is just before its label.
    await tab.clickAt(await tab.pointIn("seeds", [-0.8, 0.5]));
    await tab.page.keyboard.type(seeds);
    await tab.press("Enter");
    await tab.click(`Compare over ${seeds} seeds`);
  };
  await tab.click("Pause", "Compare");
  await setSeeds("3");
  const command = (await tab.see(/^ganas compare/)).name.replace("ganas ", "");
  const desktop = desktopFolder();
  desktop.run(`${command} --html page.html`);
  const page = String(await tab.downloadBy(() => tab.click("Save as a web page")));
  const withoutTimes = (html) => html.split("<tr").filter((row) => !/decision|ns\b/.test(row));
  assert.ok(withoutTimes(page).length > 5);
  assert.deepEqual(withoutTimes(page), withoutTimes(desktop.read("page.html")));

  await setSeeds("5000");
  await tab.see(/of 5000 seeds done/);
  await tab.click("Stop");
  await tab.see(/seeds finished: the comparison was stopped/);
});
