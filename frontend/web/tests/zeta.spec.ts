import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import type { ZetaEmulator } from "../src/index";
import { type Site, TITLE, test, type } from "./site";

declare const emulator: ZetaEmulator;

const ZIPS = 'files: [{type: "zip", url: "town/engine.zip"}, {type: "zip", url: "town/game.zip"}]';

async function load(site: Site, options: string) {
  await site.show(`<canvas width="1280" height="700"></canvas>
    <script src="zeta_loader.js"></script>
    <script>
      const canvas = document.querySelector("canvas");
      canvas.addEventListener("zetaResolutionChanged", (event) => { window.size = event.detail; });
      ZetaLoad({path: "/static/zeta86/", render: {canvas, blink_cycle_duration: 0.466}, ${options}},
        (emulator) => { window.emulator = emulator; });
    </script>`);
  return site.page.locator("canvas pre");
}

test("the Museum's options play, and those without effect say so", async ({ site, page }) => {
  const said: string[] = [];
  page.on("console", (message) => said.push(message.text()));
  const options = `${ZIPS}, arg: "", commands: [["ZZT.EXE", "TOWN.ZZT"]],
    storage: {type: "auto", database: "1015"},
    audio: {bufferSize: 2048, sampleRate: 48000, noteDelay: 1, volume: 0.2}`;
  const screen = await load(site, options);
  await expect(screen).toContainText(TITLE);
  await type(page, "p", "ArrowUp", "s");
  await expect(screen).toContainText("Save game:");
  await type(page, "Enter");
  await expect.poll(() => page.evaluate(() => emulator.listFiles())).toContain("SAVED.SAV");
  expect(await page.evaluate("size")).toEqual({ width: 640, height: 350 });
  expect(said.join()).toMatch(/audio.bufferSize has no effect.*blink_cycle_duration: 0.466 has no/);
  expect(said.join()).not.toMatch(/volume|database|commands/);
  await load(site, options);
  await expect(screen).toContainText(TITLE);
  expect(await page.evaluate(() => emulator.getFile("saved.sav")?.length)).toBeGreaterThan(50_000);
});

test("a font program, mappers and a palette", async ({ site, page }) => {
  // MOV AX, 1003h; XOR BX, BX; INT 10h; RET
  writeFileSync(site.path("noblink.com"), Buffer.from("b8031031dbcd10c3", "hex"));
  const colors = JSON.stringify(Array(16).fill("#0f0"));
  const screen = await load(
    site,
    `commands: ["noblink.com -i", "ZZT.EXE"], engine: {palette: {colors: ${colors}}}, files: [
      {type: "zip", url: "town/engine.zip", filenameFilter: (name) => name.startsWith("ZZT.")},
      {type: "zip", url: "town/game.zip", filenameMapper: {"TOWN.ZZT": "OTHER.ZZT"}},
      {type: "file", url: "noblink.com", filename: "NOBLINK.COM"}]`,
  );
  await expect(screen).toContainText(TITLE);
  expect(await page.evaluate(() => emulator.listFiles())).toContain("OTHER.ZZT");
  const pixel = 'Array.from(canvas.getContext("2d").getImageData(9, 9, 1, 1).data)';
  await expect.poll(() => page.evaluate(pixel)).toEqual([0, 255, 0, 255]);
  expect(await page.evaluate(() => emulator.loadCharset([1, 2, 3]))).toBe(false);
  expect(await page.evaluate(() => emulator.loadCharset(new Uint8Array(4096)))).toBe(true);
  await expect.poll(() => page.evaluate("size")).toEqual({ width: 640, height: 400 });
});

test("saves that Zeta kept are still there", async ({ site, page }) => {
  await site.show("");
  await page.evaluate(
    (value) =>
      new Promise((resolve) => {
        const request = indexedDB.open("zeta_7", 1);
        request.onupgradeneeded = () =>
          request.result
            .createObjectStore("files", { keyPath: "filename" })
            .put({ filename: "OLD.SAV", value });
        request.onsuccess = resolve;
      }).then(() => undefined),
    [...readFileSync(site.path("TOWN.ZZT")).subarray(0, 600)],
  );
  const screen = await load(site, `${ZIPS}, storage: {type: "auto", database: "7"}`);
  await expect(screen).toContainText(TITLE);
  await type(page, "r");
  await expect(screen).toContainText("OLD");
});

test("a failed download is shown over the canvas", async ({ site, page }) => {
  await load(site, 'files: [{type: "zip", url: "gone.zip"}]');
  await expect(page.getByRole("alert")).toContainText("gone.zip could not be downloaded");
});
