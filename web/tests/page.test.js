import assert from "node:assert/strict";
import { browserTest, until } from "./browser.js";

browserTest("a progress bar shows until the first frame", async ({ newTab }) => {
  const tab = await newTab();
  await tab.page.goto(tab.url, { waitUntil: "commit" });
  await tab.page.getByRole("progressbar").waitFor();
  await tab.started();
  assert.ok(await tab.find("Pause"));
});

browserTest("a browser with no WebGL2 gets a message", async ({ newTab, context }) => {
  await context.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  const tab = await newTab();
  await tab.page.goto(tab.url);
  await tab.page.getByText("because WebGL2 is missing or turned off").waitFor();
  assert.equal(await tab.page.getByRole("progressbar").count(), 0);
});

browserTest(
  "the canvas follows the window's size and pixel density",
  async ({ open }) => {
    const tab = await open();
    const pixels = () => tab.page.locator("canvas").evaluate((canvas) => `${canvas.width} x ${canvas.height}`);
    assert.equal(await pixels(), "2560 x 1440");
    await tab.page.setViewportSize({ width: 1100, height: 636 });
    await until("the new size", async () => (await pixels()) === "2200 x 1200");
    await tab.click("Pause");
    await tab.see("Resume");
  },
  { deviceScaleFactor: 2 },
);
