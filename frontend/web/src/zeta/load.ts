/** `ZetaLoad`: a player on a canvas of the page's. */

import { describe, loadCore } from "../core";
import { centred } from "../display";
import { setText } from "../element/parts";
import { listenToKeys } from "../keyboard";
import { type Message, Player } from "../player";
import * as zeta from "./options";
import { adoptSaves } from "./saves";

export type { ZetaOptions } from "./options";

export interface ZetaEmulator {
  player: Player;
  getFile(name: string): Uint8Array | null;
  listFiles(): string[];
  loadCharset(charset: zeta.Charset): boolean;
  loadPalette(palette: zeta.Palette): boolean;
  setBlinkCycleDuration(seconds: number): boolean;
  setVolume(volume: number): boolean;
}

/** Zeta's usual volume is 0.2, and zztbox's is 0.5. */
const VOLUME_SCALE = 2.5;
/** A page may load one game after another on its canvas. */
const running = new WeakMap<HTMLCanvasElement, AbortController>();

function attach(canvas: HTMLCanvasElement): Player {
  running.get(canvas)?.abort();
  const controller = new AbortController();
  running.set(canvas, controller);
  const [display, text, note] = [
    centred(canvas),
    document.createElement("pre"),
    document.createElement("p"),
  ];
  let size = "";
  const player = new Player({
    draw(picture, hasChanged) {
      const detail = { width: picture.width, height: picture.height };
      if (size !== JSON.stringify(detail)) {
        size = JSON.stringify(detail);
        canvas.dispatchEvent(new CustomEvent("zetaResolutionChanged", { bubbles: true, detail }));
      }
      display.draw(picture, hasChanged);
      if (hasChanged) setText(text, player.text);
    },
  });
  canvas.replaceChildren(text);
  Object.assign(note, { role: "alert", hidden: true });
  note.style.cssText =
    "position: absolute; margin: 8px; padding: 8px; background: #a00; color: #fff";
  note.onclick = () => note.toggleAttribute("hidden");
  canvas.before(note);
  player.addEventListener("message", (event) => {
    const { text, isTrouble } = (event as CustomEvent<Message>).detail;
    if (isTrouble) Object.assign(note, { textContent: text, hidden: false });
  });
  listenToKeys(player, document, controller.signal);
  controller.signal.onabort = () => {
    player.close();
    note.remove();
  };
  return player;
}

function emulatorOf(player: Player): ZetaEmulator {
  const getFile = (name: string) => player.session?.file(name) ?? null;
  const bytesOf = (data: zeta.Charset) =>
    Uint8Array.from((typeof data === "string" ? getFile(data) : data) ?? []);
  return {
    player,
    getFile,
    listFiles: () => player.session?.fileNames() ?? [],
    loadCharset: (charset) => player.session?.setFont(bytesOf(charset)) ?? false,
    loadPalette(palette) {
      const isFile = typeof palette === "string";
      const bytes = isFile ? bytesOf(palette) : zeta.paletteBytes(palette);
      return player.session?.setPalette(isFile ? palette : "", bytes) ?? false;
    },
    setBlinkCycleDuration(seconds) {
      player.setStyle(zeta.blinking(seconds));
      return true;
    },
    setVolume(volume) {
      player.volume = VOLUME_SCALE * volume;
      return true;
    },
  };
}

/** Gives nothing if the game cannot be opened, and says why over the canvas. */
export async function loadZeta(options: zeta.ZetaOptions): Promise<ZetaEmulator | undefined> {
  const player = attach(options.render.canvas);
  const emulator = emulatorOf(player);
  const { charset, palette } = options.engine ?? {};
  const database = options.storage?.database;
  const saves = database === undefined ? undefined : `zeta-${database}`;
  try {
    zeta.tellOfUnused(options);
    player.setStyle(zeta.toStyle(options));
    emulator.setVolume(options.audio?.volume ?? 0.2);
    await loadCore();
    const game = (await Promise.all(options.files.map(zeta.toFiles))).flat();
    if (saves) await adoptSaves(String(database), saves).catch(console.warn);
    await player.open({ game, saves, ...zeta.toGameOptions(options) });
    if (!player.session) throw new Error("The files hold no world");
    if (charset && !emulator.loadCharset(charset)) player.say("The font could not be loaded", true);
    if (palette && !emulator.loadPalette(palette))
      player.say("The palette could not be loaded", true);
    return emulator;
  } catch (error) {
    player.say(describe(error), true);
    return undefined;
  }
}
