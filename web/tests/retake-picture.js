// Retakes docs/images/web.png, from the page that `web/build` has made.

import { fileURLToPath } from "node:url";
import { makeRedAlwaysHeal } from "./arena.js";
import { launch, until } from "./browser.js";

const browser = await launch();
const tab = await browser.open();
await until("some play", async () => (await tab.inspect()).seconds > 12);
await tab.click("Pause");
await makeRedAlwaysHeal(tab);
await tab.see(/red, at once/);
await tab.page.mouse.move(640, 10);
await tab.frames(3);
await tab.page.screenshot({ path: fileURLToPath(new URL("../../docs/images/web.png", import.meta.url)) });
await browser.close();
