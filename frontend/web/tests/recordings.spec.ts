import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { beside, expectPlace, press, shows, startPlaying, test, type, X, Y } from "./site";

const FIXTURES = beside("../../../conformance/fixtures");
const TWO_BOARDS = "play; up; wait 20s; left 12; up 9; wait 20s";

test("the desktop's recordings verify here, alike in every figure", async ({ site, page }) => {
  site.zztbox("run", "TOWN.ZZT", "--do", TWO_BOARDS, "--record", "run.zrec");
  const fixtures = readdirSync(FIXTURES).filter((name) => !name.startsWith("super"));
  await site.show("");
  for (const path of [site.path("run.zrec"), ...fixtures.map((name) => join(FIXTURES, name))]) {
    writeFileSync(site.path("this.zrec"), readFileSync(path));
    const verdict = await page.evaluate(() => zztbox.verify("this.zrec", "town/engine.zip"));
    expect(verdict.verified).toBe(true);
    expect(verdict).toEqual(JSON.parse(site.zztbox("replay", path, "--verify", "--json")));
  }
});

test("a recording that is made here verifies on the desktop", async ({ site, page }) => {
  const player = await site.visit("town/");
  await startPlaying(player);
  await type(page, "ArrowUp", "Shift+ArrowLeft");
  await shows(player, "have any ammo");
  const name = await site.download(player, "Download recording");
  const desktop = JSON.parse(site.zztbox("replay", name, "--verify", "--json"));
  await site.show("");
  expect(desktop.verified).toBe(true);
  expect(await page.evaluate((url) => zztbox.verify(url, "town/engine.zip"), name)).toEqual(
    desktop,
  );
});

test("a recording is paused, sought and taken over", async ({ site, page }, info) => {
  site.zztbox("run", "TOWN.ZZT", "--do", TWO_BOARDS, "--record", "run.zrec");
  expect(site.export("run.zrec", "film")).toMatch(/Engine files of ZZT 3.2.*ZZT.DAT, ZZT.EXE/);
  const player = await site.visit("film/");
  await expectPlace(player, [X, Y - 1]);
  await press(player, "Pause");
  await expect(player.locator("#marks span")).toHaveCount(3);
  await player.getByRole("combobox", { name: "Board" }).selectOption({ index: 2 });
  await expect(player.locator("#clock")).toHaveText(/^0:2\d \/ 0:4\d$/);
  await player.getByRole("slider", { name: "Position" }).fill("30");
  await expect(player.locator("#clock")).toHaveText(/^0:30/);
  await page.screenshot({ path: info.outputPath("replay.png") });
  await player.getByRole("slider", { name: "Position" }).fill("10");
  await press(player, "Take over");
  await expect(player.getByRole("status")).toHaveText("You have the keys");
  await type(page, "ArrowLeft");
  await expectPlace(player, [X - 1, Y - 1]);
  const name = await site.download(player, "Download recording");
  expect(JSON.parse(site.zztbox("replay", name, "--verify", "--json")).boards).toHaveLength(2);
});

test("a truncated recording plays, and says so", async ({ site }) => {
  site.zztbox("run", "TOWN.ZZT", "--do", TWO_BOARDS, "--record", "run.zrec");
  writeFileSync(site.path("cut.zrec"), readFileSync(site.path("run.zrec")).subarray(0, -60));
  const player = await site.show('<zztbox-player game="cut.zrec" engine="town/engine.zip">');
  await expect(player.locator("#note")).toContainText("truncated");
  await expectPlace(player, [X, Y - 1]);
});
