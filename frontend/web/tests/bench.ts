/** For `scripts/bench`. Prints the seconds that verifying each recording takes, in a new page. */

import { chromium } from "@playwright/test";
import type * as Api from "../src/index";
import { launchOptions, serve } from "./browser";

const [folder = ".", ...recordings] = process.argv.slice(2);
const [server, port] = await serve(folder);
const browser = await chromium.launch(launchOptions);
for (const recording of recordings) {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${port}/index.html`);
  const seconds = await page.evaluate(async (url) => {
    const { verify }: typeof Api = await import(new URL("zztbox.js", location.href).href);
    const start = performance.now();
    const { error } = await verify(url, "engine.zip");
    if (error) throw new Error(error);
    return (performance.now() - start) / 1000;
  }, recording);
  console.log(seconds);
  await page.close();
}
await browser.close();
server.close();
