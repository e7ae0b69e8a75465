import assert from "node:assert/strict";
import { HEAL_CURVE, UNSAVED, lowerFirstKey, makeRedAlwaysHeal } from "./arena.js";
import { browserTest } from "./browser.js";
import { desktopFolder } from "./desktop.js";

async function assertWorkCanBeDownloaded(tab) {
  const desktop = desktopFolder();
  desktop.write("work.zip", await tab.downloadBy(() => tab.page.click("#download")));
  desktop.run("play work.zip");
  assert.doesNotMatch(desktop.read(`work/${HEAL_CURVE}`), /\(x: 1\.0, y: 0\.0\)/);
}

browserTest("with the storage blocked, the user is told, and can work and download", async ({ open, context }) => {
  await context.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get });
  });
  const tab = await open();
  await tab.see("This browser blocks the page's storage.");
  await makeRedAlwaysHeal(tab);
  await assertWorkCanBeDownloaded(tab);
});

browserTest("with the storage full, the user is told, and can work and download", async ({ open }) => {
  const tab = await open();
  await tab.page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // That size no longer fits, and a smaller one is next.
      }
    }
  });
  await makeRedAlwaysHeal(tab);
  await tab.click("Save");
  await tab.see("This browser's storage for the page is full.");
  await assertWorkCanBeDownloaded(tab);
});

browserTest("a tab does not take or overwrite another's edits", async ({ open }) => {
  const first = await open();
  await makeRedAlwaysHeal(first);
  const second = await open();
  assert.equal(await second.find(UNSAVED), undefined);
  await lowerFirstKey(second);
  await second.click("Save");
  const savedBySecond = await second.stored(/heal_late.curve.ron$/);
  await second.page.close();

  await first.see(/^Another tab or the server has changed/);
  await first.click("Save my edits");
  assert.equal(await first.stored(/heal_late.curve.ron.1.bak$/), savedBySecond);
  assert.notEqual(await first.stored(/heal_late.curve.ron$/), savedBySecond);
});
