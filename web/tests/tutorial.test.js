import assert from "node:assert/strict";
import { browserTest } from "./browser.js";

browserTest("chapters 1 and 2 can be followed, with a reload in the middle of an edit", async ({ open }) => {
  const tab = await open("#map=football&seed=3");
  await tab.restartBy(() => tab.page.getByRole("button", { name: "Tutorial", exact: true }).click());
  const finishStep = async (button = "Next") => {
    await tab.see("✔ Done");
    await tab.click(button);
  };

  await tab.see(/^You will now make a bot/);
  await tab.click("chapter", "1. Watch a decision");
  await tab.see(/^A bot here has no rules/);
  await tab.click("Next", "Show me");
  await finishStep();
  await tab.drag(await tab.pointIn("what if health", [0.2, 0.5]));
  await tab.seeBot("red", "heal");
  await finishStep();
  await tab.click(/^Unpin/);
  await finishStep("Next chapter");

  await tab.see(/^A node gets its score/);
  await tab.click("Next");
  await tab.dragKey("key 3", 0.83, 0.45);
  await tab.see("✔ Done");
  await tab.reload();
  await tab.see("Start from a shape");
  await tab.see("unsaved: red.brain.ron");

  await tab.click("Presets", "S fall");
  await finishStep();
  await tab.dragKey("turning point", 0.33, 0.47);
  await finishStep();
  await tab.press("Control+s");
  await tab.see("✔ Done");
  assert.match(await tab.stored(/02-curves\/red.brain.ron/), /Logistic/);

  await tab.restartBy(() => tab.page.getByRole("button", { name: "Tutorial en español" }).click());
  await tab.see("Siguiente capítulo");
  await tab.restartBy(() => tab.page.getByRole("button", { name: "Playground" }).click());
  assert.match(tab.page.url(), /#map=football&seed=3$/);
});
