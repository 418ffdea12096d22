import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { shows, startPlaying, TITLE, test } from "./site";

const MARKUP = "<img src=x onerror=alert(1)>";

test("bad input is a message, in which names stay text", async ({ site }) => {
  writeFileSync(site.path("bad.zip"), "<html>Not here</html>");
  writeFileSync(site.path("bad.zrec"), "text");
  const cases = {
    'game="gone.zip"': "gone.zip could not be downloaded: the server answered 404",
    'game="bad.zip"': "bad.zip: cannot be read as a zip",
    'game="bad.zrec"': "bad.zrec: not a zztbox recording",
    'game="town/game.zip"': "game.zip needs ZZT 3.2",
    'game="town/game.zip" engine="town/game.zip"': "game.zip: it holds no EXE file",
    'game="town/game.zip" engine="town/engine.zip" font="A.CHR"': "A.CHR is not among the files",
    'game="town/game.zip" board="two"': 'board is a number, not "two"',
    'game="town/game.zip" machine="pet"': "expected one of `modern`, `dos`, `xt`",
    [`game="${encodeURIComponent(MARKUP)}"`]: `${MARKUP} could not be downloaded`,
    [`game="town/game.zip" world="${MARKUP}"`]: `no world called ${MARKUP}`,
  };
  for (const [attributes, message] of Object.entries(cases)) {
    const player = await site.show(`<zztbox-player ${attributes}>`);
    await expect(player.locator("#note")).toContainText(message);
    await expect(player.locator("img")).toHaveCount(0);
  }
});

test("a game is picked, waits for its engine, and gives way to a drop", async ({ site, page }) => {
  const player = await site.visit("index.html");
  await site.choose(player, "Open", "TOWN.ZZT");
  await expect(player.locator("#note")).toContainText("TOWN.ZZT needs ZZT 3.2");
  await site.choose(player, "Open", join(site.zzt, "ZZT.EXE"), join(site.zzt, "ZZT.DAT"));
  await startPlaying(player);

  const drop = async (name: string, bytes: Buffer) => {
    const dataTransfer = await page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(bytes)], name));
        return transfer;
      },
      [name, [...bytes]] as const,
    );
    await player.dispatchEvent("drop", { dataTransfer });
  };
  await drop("notes.txt", Buffer.from("no world"));
  await expect(player.locator("#note")).toContainText("notes.txt: it holds no world");
  await shows(player, "Pausing");
  await drop("A Renamed World.zzt", readFileSync(site.path("TOWN.ZZT")));
  await startPlaying(player);
});

test("an export holds the game and its looks, and nothing else", async ({ site, page }) => {
  mkdirSync(site.path("mine"));
  cpSync(site.path("TOWN.ZZT"), site.path("mine/TOWN.ZZT"));
  for (const name of ["diary.txt", "SAVED.SAV", "TOWN.HI"])
    writeFileSync(site.path(`mine/${name}`), "x");
  writeFileSync(site.path("mine/MORE.HLP"), "!-hints.txt;Hints\r\n");
  writeFileSync(site.path("mine/HINTS.TXT"), "Go north");
  writeFileSync(site.path("red.pal"), Buffer.alloc(48, Buffer.from([63, 0, 0])));
  const said = site.export("mine", "out", "--palette", "red.pal", "--title", MARKUP);
  expect(said).toContain("game.zip: HINTS.TXT, MORE.HLP, TOWN.ZZT, ZZTBOX.PAL\n");
  const player = await site.visit("out/");
  await shows(player, TITLE);
  await expect(page).toHaveTitle(MARKUP);
  const pixel = (canvas: HTMLCanvasElement) => [
    ...(canvas.getContext("2d")?.getImageData(9, 9, 1, 1).data ?? []),
  ];
  expect(await player.locator("canvas").evaluate(pixel)).toEqual([255, 0, 0, 255]);

  expect(site.export("TOWN.ZZT", "out")).toContain("game.zip: TOWN.ZZT\n");
  expect(() => site.export("TOWN.ZZT", "mine")).toThrow("it holds other files");
});
