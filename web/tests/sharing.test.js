import assert from "node:assert/strict";
import { HEAL_CURVE, UNSAVED, lowerFirstKey, makeRedAlwaysHeal } from "./arena.js";
import { browserTest, until } from "./browser.js";
import { desktopFolder, zipOf } from "./desktop.js";

browserTest("a download opens on the desktop, and in another browser", async ({ open, newVisitor }) => {
  const tab = await open("#seed=7");
  await makeRedAlwaysHeal(tab);
  const zip = await tab.downloadBy(() => tab.page.click("#download"));
  await tab.page.close();

  const desktop = desktopFolder();
  desktop.write("work.zip", zip);
  const edited = desktop.run("play work.zip");
  assert.match(edited, /seed 7/);
  assert.notEqual(edited, desktop.run("play --seed 7"));
  assert.match(desktop.read(`work/${HEAL_CURVE}`), /from here on, patrol wins/);

  const other = await (await newVisitor()).open();
  await other.restartBy(() => other.drop({ "work.zip": zip }));
  await other.seeBot("red", "heal");
  assert.equal(await other.page.inputValue("#seed"), "7");
});

browserTest("a link opens as a copy, and the visitor's own edits stay", async ({ open, newVisitor }) => {
  const sender = await open();
  await sender.page.fill("#seed", "18446744073709551615");
  await sender.press("Enter");
  await makeRedAlwaysHeal(sender);
  await sender.page.click("#share");
  await sender.page.locator("#sharing").waitFor();
  const link = await sender.page.inputValue("#link");
  await sender.page.close();

  const tab = await (await newVisitor()).open();
  await lowerFirstKey(tab);
  const ownEdits = await until("the stored edits", () => tab.stored(/My work.*unsaved-.*json/));
  await tab.restartBy(() => tab.page.goto(link));
  await tab.seeBot("red", "heal");
  assert.equal(await tab.page.inputValue("#seed"), "18446744073709551615");
  assert.equal(await tab.find(UNSAVED), undefined);

  tab.page.once("dialog", (dialog) => dialog.accept());
  await tab.restartBy(() => tab.page.click("#delete"));
  await tab.see(UNSAVED);
  assert.equal(await tab.stored(/My work.*unsaved-.*json/), ownEdits);
  assert.equal(await tab.stored(/Shared link/), undefined);
});

browserTest("a bad link or zip gives a message, whose text stays text", async ({ open }) => {
  const linkOf = (files) => `#share=${zipOf(files).toString("base64url")}`;
  const markup = "<img src=x onerror=alert(1)>";
  const cases = [
    [linkOf({ "a.curve.ron": "()" }).slice(0, -30), /cannot open the link/],
    [linkOf({ "../My work/a.curve.ron": "()" }), /is not safe/],
    [linkOf({ "a.curve.ron": " ".repeat(2 << 20) }), /limit of 1 MiB/],
    [linkOf({ "ganas.ron": `(version: 1, map: "${markup}")` }), /no map called <img src=x/],
    ["#seed=minus", /"minus" is not a seed/],
  ];
  for (const [address, expected] of cases) {
    const tab = await open(address);
    assert.match(await tab.page.innerText("#message-text"), expected);
    assert.equal(await tab.page.locator("dialog img").count(), 0);
    assert.equal((await tab.inspect()).bots.red, "patrol");
    await tab.page.close();
  }
});
