import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { expect, type Locator, type Page } from "@playwright/test";
import { INSECURE_HOST } from "./browser";
import { DIST, expectPlace, press, shows, startPlaying, TITLE, test, type, X, Y } from "./site";

async function walkAndSave(player: Locator): Promise<void> {
  await startPlaying(player);
  await type(player.page(), "ArrowUp", "ArrowLeft", "ArrowLeft", "s");
  await shows(player, "Save game:");
  await type(player.page(), "Enter", "p");
  await shows(player, "Pausing");
}

async function restore(player: Locator): Promise<void> {
  await shows(player, TITLE);
  await player.getByRole("application").press("r");
  await shows(player, "SAVED");
  await type(player.page(), "Enter");
  await expectPlace(player, [X - 2, Y - 1]);
}

/** The loudest level that has reached the speakers. */
async function listen(page: Page): Promise<() => Promise<number>> {
  await page.addInitScript(() => {
    const connect = AudioNode.prototype.connect as (to: AudioNode) => AudioNode;
    const levels = new Float32Array(32768);
    const heard = { peak: 0 };
    Object.assign(window, { heard });
    Object.assign(GainNode.prototype, {
      connect(this: GainNode, to: AudioNode) {
        const analyser = new AnalyserNode(this.context, { fftSize: levels.length });
        connect.call(this, analyser);
        setInterval(() => {
          analyser.getFloatTimeDomainData(levels);
          heard.peak = Math.max(heard.peak, ...levels);
        }, 100);
        return connect.call(this, to);
      },
    });
  });
  return () => page.evaluate<number>("heard.peak");
}

test("the player is under 600 KB with Brotli", () => {
  const files = readdirSync(DIST).filter((name) => /\.(js|wasm)$/.test(name));
  const sizes = files.map((name) => brotliCompressSync(readFileSync(join(DIST, name))).length);
  expect(files).toContain("zztbox.wasm");
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(600_000);
});

test("a game is played, saved, and restored after a reload", async ({ site, page }, info) => {
  await page.addInitScript(
    "window.asked = 0; StorageManager.prototype.persist = async () => ++asked",
  );
  const player = await site.visit("town/");
  await shows(player, TITLE);
  expect(await page.evaluate("asked")).toBe(0);
  await walkAndSave(player);
  expect(await page.evaluate("asked")).toBe(1);
  await page.screenshot({ path: info.outputPath("desktop.png") });
  await page.reload();
  await restore(player);
});

test("saves are exported, and imported elsewhere", async ({ site }) => {
  let player = await site.visit("town/");
  await walkAndSave(player);
  const zip = await site.download(player, "Export saves");
  expect(site.zztbox("run", zip, "--screen", "-")).toContain("Pausing");

  player = await site.visit("town/", INSECURE_HOST);
  await shows(player, TITLE);
  await site.choose(player, "Import saves", zip);
  await expect(player.getByRole("status")).toHaveText("Imported 1 file");
  await restore(player);
});

test("a storage failure is shown, and the saves can be exported", async ({ site, page }) => {
  await page.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("The disk is full", "QuotaExceededError");
    };
  });
  const player = await site.visit("town/");
  await walkAndSave(player);
  await expect(player.locator("#note")).toContainText("not keeping saves (The disk is full)");
  const zip = await site.download(player, "Export saves");
  expect(site.zztbox("run", zip, "--screen", "-")).toContain("Pausing");
});

test("states outlast a reload, and rewinding undoes moves but no save", async ({ site, page }) => {
  const player = await site.visit("town/");
  await startPlaying(player);
  await type(page, "ArrowUp");
  await expectPlace(player, [X, Y - 1]);
  await type(page, "Alt+s");
  await expect(player.getByRole("status")).toHaveText("State saved");
  await page.reload();
  await shows(player, TITLE);
  await press(player, "Load state");
  await expectPlace(player, [X, Y - 1]);
  await type(page, "ArrowLeft", "ArrowLeft", "s");
  await shows(player, "Save game:");
  await type(page, "Enter", "p");
  await shows(player, "Pausing");

  await page.keyboard.down("Alt");
  await page.keyboard.down("r");
  await shows(player, TITLE);
  await page.keyboard.up("r");
  await page.keyboard.up("Alt");
  await restore(player);
  const recording = await site.download(player, "Download recording");
  expect(site.zztbox("replay", recording, "--verify")).toContain("Room One");
  const picture = readFileSync(site.path(await site.download(player, "Screenshot")));
  expect([picture.readUInt32BE(16), picture.readUInt32BE(20)]).toEqual([640, 350]);
});

test("a game that is left goes on from there", async ({ site, page }) => {
  const player = await site.visit("town/");
  await startPlaying(player);
  await type(page, "ArrowUp");
  await expectPlace(player, [X, Y - 1]);
  await press(player, "Restart");
  await shows(player, TITLE);
  await press(player, "Continue");
  await expectPlace(player, [X, Y - 1]);
});

for (const [host, worklets] of [
  ["127.0.0.1", 1],
  [INSECURE_HOST, 0],
] as const) {
  test(`on ${host} there is sound, and Escape reaches a full screen`, async ({ site, page }) => {
    const peak = await listen(page);
    const requests: string[] = [];
    site.server.on("request", ({ url }) => requests.push(url ?? ""));
    const player = await site.visit("town/", host);
    await startPlaying(player);
    await press(player, "Full screen");
    const isFull = (element: Element) => element.matches(":fullscreen, [filled]");
    await expect.poll(() => player.evaluate(isFull)).toBe(true);
    await type(page, "ArrowUp", "?", "Enter");
    await expect.poll(peak).toBeGreaterThan(0.05);
    await type(page, "Escape");
    await shows(player, "End this game?");
    expect(await player.evaluate(isFull)).toBe(true);
    expect(requests.filter((url) => url.includes("speaker"))).toHaveLength(worklets);
  });
}

test("of two players, the one in use has the keys and the gamepad", async ({ site, page }) => {
  await page.addInitScript(() => {
    const buttons = Array.from({ length: 16 }, () => ({ pressed: false }));
    // Its third axis is a trigger at rest.
    const pad = { buttons, mapping: "", axes: [0, 0, -1] };
    Object.assign(window, { pad });
    Object.assign(navigator, { getGamepads: () => [null, pad] });
  });
  const tag = '<zztbox-player game="town/game.zip" engine="town/engine.zip"></zztbox-player>';
  const players = await site.show(`<body style="width: 500px">${tag}${tag}`);
  const [first, second] = [players.first(), players.last()];
  await startPlaying(second);
  await page.evaluate(async () => {
    const up = (window as unknown as { pad: Gamepad }).pad.buttons[12] as { pressed: boolean };
    up.pressed = true;
    await new Promise(requestAnimationFrame);
    up.pressed = false;
  });
  await expectPlace(second, [X, Y - 1]);
  await expect(second.locator("#text")).not.toContainText("have any ammo");
  await shows(first, TITLE);
});

test.describe("on a phone", () => {
  test.use({
    viewport: { width: 390, height: 750 },
    deviceScaleFactor: 2,
    hasTouch: true,
    isMobile: true,
  });

  test("touch moves, shoots, types and saves", async ({ site, page }, info) => {
    const player = await site.visit("town/");
    const key = (name: string) => player.getByRole("button", { name, exact: true }).tap();
    await shows(player, TITLE);
    await key("P");
    await shows(player, "Pausing");
    await player.getByText("Move", { exact: true }).tap({ position: { x: 75, y: 15 } });
    await expectPlace(player, [X, Y - 1]);
    await player.getByText("Shoot", { exact: true }).tap({ position: { x: 15, y: 75 } });
    await shows(player, "have any ammo");
    await page.screenshot({ path: info.outputPath("phone.png") });
    await key("S");
    await shows(player, "Save game:");
    await player.getByRole("textbox", { name: "Type" }).tap();
    await page.keyboard.insertText("mine");
    await shows(player, "MINE");
    await key("Enter");
    await page.setViewportSize({ width: 750, height: 350 });
    await key("Esc");
    await shows(player, "End this game?");
    await page.screenshot({ path: info.outputPath("phone-on-its-side.png") });
    await key("Y");
    await shows(player, TITLE);
    await key("R");
    await shows(player, "MINE");
  });
});
