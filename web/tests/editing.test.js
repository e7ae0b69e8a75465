import assert from "node:assert/strict";
import { UNSAVED, makeRedAlwaysHeal } from "./arena.js";
import { browserTest, until } from "./browser.js";

browserTest("a dragged key gives ghosts, changes the bot, and survives a reload", async ({ open }) => {
  const tab = await open();
  await tab.click("Pause");
  assert.equal((await tab.inspect()).bots.red, "patrol");
  await makeRedAlwaysHeal(tab);
  await tab.see(/red, at once: heal, not patrol/);
  await tab.click("Changes");
  await tab.see(/heal now wins in place of patrol/);
  await tab.click("Resume");
  await tab.seeBot("red", "heal");

  await tab.reload();
  await tab.see(UNSAVED);
  await tab.seeBot("red", "heal");
  await tab.click("Save");
  await tab.reload();
  await tab.seeBot("red", "heal");
  assert.equal(await tab.find(UNSAVED), undefined);
});

browserTest("the game goes back, and a bot is taught", async ({ open }) => {
  const tab = await open();
  await until("some play", async () => (await tab.inspect()).seconds > 3);
  await tab.click("Pause");
  const { seconds } = await tab.inspect();
  await tab.drag(await tab.pointIn("timeline of red", [0.9, 0.5]));
  await until("an earlier moment", async () => (await tab.inspect()).seconds < seconds - 1);

  await tab.click("Teach", "what it should have done", "heal", "Apply");
  await tab.see(/^unsaved: /);
  await tab.click("Resume");
  await tab.seeBot("red", "heal");
});

browserTest("accents can be typed, and text copied and pasted", async ({ open, context }) => {
  const tab = await open();
  const seeText = (text) => until(text, async () => (await tab.find("search field"))?.value === text);
  await tab.press("Control+f");
  await tab.see("search field");
  await tab.frames(2);
  await tab.page.keyboard.type("caf");

  // A dead key, as the browser gets it from the system: the accent first, and then the whole letter.
  const system = await context.newCDPSession(tab.page);
  await system.send("Input.imeSetComposition", { text: "´", selectionStart: 1, selectionEnd: 1 });
  await system.send("Input.insertText", { text: "é" });
  await tab.page.keyboard.type(" ñx");
  await tab.press("Backspace");
  await seeText("café ñ");

  await tab.press("Control+a");
  await tab.frames(2);
  await tab.press("Control+c");
  await until("the copy", async () => (await tab.page.evaluate(() => navigator.clipboard.readText())) === "café ñ");
  await tab.page.evaluate(() => navigator.clipboard.writeText("añejo"));
  await tab.press("Control+v");
  await seeText("añejo");

  await tab.press("Escape");
  await tab.press("p");
  await tab.see("Resume");
});

browserTest(
  "on a Mac the shortcuts take Cmd",
  async ({ open }) => {
    const tab = await open();
    await makeRedAlwaysHeal(tab);
    await tab.page.mouse.move(...(await tab.pointIn("Save")));
    await tab.see(/^Cmd\+S\. Writes/);
    await tab.press("Meta+z");
    await tab.see("Redo");
    await tab.press("Meta+Shift+z");
    await tab.press("Meta+s");
    await tab.see(/^Saved /);
  },
  { userAgent: "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 Chrome/140.0.0.0 Safari/537.36" },
);

browserTest("another tool's curves and trees, and a map, open when they are dropped", async ({ open }) => {
  const tab = await open();
  await tab.drop({ "moods.csv": "---,0,1\nCalm,1,0.9\nPanic,8,4" });
  await tab.see("Curves in moods.csv");
  await tab.click("Close");

  await tab.drop({ "walker.xml": '<root BTCPP_format="4"><BehaviorTree ID="Main"><patrol/></BehaviorTree></root>' });
  await tab.see(/^This bot now runs brains\/walker\//);

  await tab.drop({ "broken.map.ron": "(oops" });
  await tab.see(/^That did not open/);
  assert.equal(await tab.stored(/broken/), undefined);

  await tab.drop({ "yard.map": `type octile\nheight 12\nwidth 12\nmap\n${"............\n".repeat(12)}` });
  await until("the map", () => tab.page.url().includes("yard.map"));
  await tab.reload();
  assert.match(tab.page.url(), /yard\.map/);
});
