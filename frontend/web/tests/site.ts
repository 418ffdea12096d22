/** Each test has a folder that is served, with the built player and ZZT's Town in it. */

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import type { Server } from "node:http";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type * as Api from "../src/index";
import { serve } from "./browser";

declare global {
  /** On a page that `Site.show` made. */
  const zztbox: typeof Api;
}

export const beside = (path: string) => fileURLToPath(new URL(path, import.meta.url));
export const DIST = beside("../dist");
const ZZTBOX = process.env.ZZTBOX ?? beside("../../../target/debug/zztbox");

function installedZzt(): string | undefined {
  try {
    const folder = join(execFileSync(ZZTBOX, ["saves"]).toString().trim(), "../../engines/zzt");
    return existsSync(join(folder, "TOWN.ZZT")) ? folder : undefined;
  } catch {
    return undefined;
  }
}

export class Site {
  constructor(
    readonly page: Page,
    readonly folder: string,
    readonly server: Server,
    readonly port: number,
    /** The installed engine's folder. */
    readonly zzt: string,
  ) {}

  path(name: string): string {
    return join(this.folder, name);
  }

  /** Runs the desktop's command in the folder. */
  zztbox(...words: string[]): string {
    return execFileSync(ZZTBOX, words, { cwd: this.folder, stdio: "pipe" }).toString();
  }

  export(game: string, folder: string, ...options: string[]): string {
    return this.zztbox("export-web", game, "-o", folder, "--player", DIST, ...options);
  }

  async visit(path: string, host = "127.0.0.1"): Promise<Locator> {
    await this.page.goto(`http://${host}:${this.port}/${path}`);
    return this.page.locator("zztbox-player");
  }

  /** `town/game.zip` and `town/engine.zip` are there to be used. */
  show(body: string): Promise<Locator> {
    const script = 'import * as zztbox from "./zztbox.js"; window.zztbox = zztbox;';
    const head = `<!DOCTYPE html><meta charset="utf-8"><script type="module">${script}</script>`;
    writeFileSync(this.path("page.html"), head + body);
    return this.visit("page.html");
  }

  async download(player: Locator, button: string): Promise<string> {
    const waiting = this.page.waitForEvent("download");
    await press(player, button);
    const download = await waiting;
    await download.saveAs(this.path(download.suggestedFilename()));
    return download.suggestedFilename();
  }

  async choose(player: Locator, button: string, ...paths: string[]): Promise<void> {
    const waiting = this.page.waitForEvent("filechooser");
    await press(player, button);
    await (await waiting).setFiles(paths.map((path) => resolve(this.folder, path)));
  }
}

export const test = base.extend<{ site: Site }>({
  site: async ({ page }, use, info) => {
    const zzt = installedZzt();
    const how = "needs ZZT 3.2 with its Town: run `zztbox engine get zzt`";
    info.skip(!zzt && !process.env.ZZTBOX_NO_SKIP, how);
    if (!zzt) throw new Error(how);
    const folder = info.outputPath("site");
    mkdirSync(folder, { recursive: true });
    cpSync(DIST, folder, { recursive: true });
    cpSync(join(zzt, "TOWN.ZZT"), join(folder, "TOWN.ZZT"));
    const [server, port] = await serve(folder);
    const site = new Site(page, folder, server, port, zzt);
    site.export("TOWN.ZZT", "town");
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(site);
    server.close();
    server.closeAllConnections();
    expect(errors).toEqual([]);
  },
});

/** Opens the menu first, if the button is in it. */
export async function press(player: Locator, name: string): Promise<void> {
  const button = player.getByRole("button", { name, exact: true });
  if (!(await button.isVisible())) await player.getByRole("button", { name: "More" }).click();
  await button.click();
}

/** As a screen reader finds it. */
export function screen(player: Locator): Locator {
  return player.getByRole("region", { name: "The text on the screen" });
}

export async function shows(player: Locator, text: string | RegExp): Promise<void> {
  await expect(screen(player)).toContainText(text);
}

/** The column and row of ZZT's player, who blinks while the game is paused. */
export async function expectPlace(player: Locator, place: [number, number]): Promise<void> {
  const find = async () => {
    const rows = ((await screen(player).textContent()) ?? "").split("\n");
    const row = rows.findIndex((text) => text.slice(0, 60).includes("☻"));
    return [(rows[row]?.indexOf("☻") ?? 0) + 1, row + 1];
  };
  await expect.poll(find, { intervals: [70] }).toEqual(place);
}

export async function type(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

export const TITLE = "Restore game";
/** Where the Town starts. */
export const [X, Y] = [27, 19];

export async function startPlaying(player: Locator): Promise<void> {
  await shows(player, TITLE);
  await player.getByRole("application").press("p");
  await shows(player, "Pausing");
}
