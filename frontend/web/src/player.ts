/** A game or a recording on a display, with its sound, its input and its saves. */

import { Cabinet, type Session } from "../generated/core";
import { describe, loadCore } from "./core";
import type { Display } from "./display";
import { type Bytes, type FileSource, read, toItem } from "./files";
import { Gamepads } from "./gamepad";
import * as keeping from "./keeping";
import { Locker } from "./locker";
import type { Opening, Style } from "./options";
import { survey, type Verdict } from "./replay";
import { Speaker } from "./speaker";

export interface Message {
  text: string;
  isTrouble: boolean;
}

/** Thrown into work that later work has made pointless. */
class Superseded extends Error {}

function localTime(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, -1);
}

/** Its events are `message`, whose detail is a {@link Message}, `start` and `frame`. */
export class Player extends EventTarget {
  /** @internal */
  session?: Session;
  /** Of the recording that is being watched. */
  recorded?: Verdict;
  slot: keeping.Slot = 1;
  /** Whether gamepads play it. */
  isInUse = () => true;

  readonly #display: Display;
  readonly #speaker: Speaker;
  readonly #picture = document.createElement("canvas");
  readonly #gamepads = new Gamepads();
  readonly #lifetime = new AbortController();
  #opened?: [Cabinet, Opening];
  /** The last that was tried, which may only lack its engine. */
  #tried?: [Cabinet, Opening];
  #locker?: Locker;
  #style: Style = {};
  #turn = 0;
  #lastFrame = 0;

  constructor(display: Display) {
    super();
    const { signal } = this.#lifetime;
    this.#display = display;
    this.#speaker = new Speaker(signal);
    // A phone may close a hidden page without another word.
    document.addEventListener("visibilitychange", () => document.hidden && this.#keepPlace(), {
      signal,
    });
    requestAnimationFrame((time) => this.#frame(time));
  }

  async open(opening: Opening): Promise<void> {
    const stillWanted = this.#takeTurn();
    this.say("Loading…");
    const [files, engines] = await Promise.all([
      read(opening.game),
      read(opening.engine),
      loadCore(),
    ]);
    stillWanted();
    const cabinet = new Cabinet();
    for (const engine of engines) cabinet.addEngine(toItem(engine));
    cabinet.add(files.map(toItem));
    await this.#start(cabinet, opening);
  }

  /** As when files are dropped: an engine joins the others, and a game takes the game's place. */
  async add(sources: FileSource[]): Promise<void> {
    const [files] = await Promise.all([read(sources), loadCore()]);
    const cabinet = this.#tried?.[0].copy() ?? new Cabinet();
    const isNewGame = cabinet.add(files.map(toItem));
    await this.#start(cabinet, (!isNewGame && this.#tried?.[1]) || {});
  }

  async restart(): Promise<void> {
    if (this.#opened) await this.#start(...this.#opened);
  }

  /** It cannot be used again. */
  close(): void {
    this.#takeTurn();
    this.#keepPlace();
    this.#lifetime.abort();
    this.session?.free();
    this.session = undefined;
  }

  /** The screen's characters. */
  get text(): string {
    return this.session?.text ?? "";
  }

  /** In emulated seconds. */
  get time(): number {
    return this.session?.time ?? 0;
  }

  get isPaused(): boolean {
    return !this.session || this.session.isPaused || this.session.hasEnded;
  }

  set isPaused(isPaused: boolean) {
    if (!isPaused && this.session?.hasEnded) this.seek(0);
    if (this.session) this.session.isPaused = isPaused;
  }

  togglePause(): void {
    this.isPaused = !this.isPaused;
  }

  /** In times real time. */
  get speed(): number {
    return this.session?.speed ?? 1;
  }

  set speed(speed: number) {
    if (this.session && speed > 0) this.session.speed = speed;
  }

  /** From 0 to 1. */
  get volume(): number {
    return this.#speaker.volume;
  }

  set volume(volume: number) {
    this.#speaker.volume = volume;
  }

  /** Changes only what it names. */
  setStyle(style: Style): void {
    this.session?.setStyle(JSON.stringify({ ...this.#style, ...style }));
    Object.assign(this.#style, style);
  }

  /** A key as a script names it, such as `enter` or `shift+up`. */
  press(key: string): void {
    this.session?.tap(key);
  }

  /** In a recording. */
  seek(seconds: number): void {
    this.session?.seek(seconds);
  }

  /** Plays on from this moment of a recording. Its saves are kept apart from any game's. */
  async takeOver(): Promise<void> {
    const [session, locker] = this.#game();
    const saved = await locker.list("save");
    if (session !== this.session || !session.isReplay) return;
    session.takeOver();
    session.addSaves(saved.map(toItem));
    this.recorded = undefined;
    this.say("You have the keys");
  }

  async saveState(slot = this.slot): Promise<void> {
    const [session, locker] = this.#playedGame();
    if (session.hasEnded) throw new Error("There is no game to save");
    if (await keeping.saveState(session, locker, slot)) this.say("State saved");
  }

  async loadState(slot = this.slot): Promise<void> {
    const [session, locker] = this.#playedGame();
    const state = await keeping.loadState(session, locker, slot, this.#showProgress());
    state.takeOverFrom(session);
    this.#show(state, locker);
    this.say("State loaded");
  }

  async screenshot(): Promise<File> {
    const blob = await new Promise<Blob | null>((resolve) => this.#picture.toBlob(resolve));
    return this.#file(blob ?? new Blob(), ".png", "image/png");
  }

  /** Of everything up to this moment. */
  recording(): File {
    return this.#file(this.#game()[0].recording() as Bytes, ".zrec");
  }

  async exportSaves(): Promise<File> {
    return this.#file(await this.#game()[1].toZip(), "-saves.zip", "application/zip");
  }

  /** What they replace is kept, and exported under `previous/`. */
  async importSaves(sources: FileSource[]): Promise<void> {
    const files = await read(sources);
    const count = await keeping.importFiles(...this.#playedGame(), files);
    if (count !== undefined) this.say(`Imported ${count} ${count === 1 ? "file" : "files"}`);
  }

  /** Turns a failure into a message. */
  attempt(work: Promise<unknown>): void {
    work.catch((error: unknown) => error instanceof Superseded || this.say(describe(error), true));
  }

  say(text: string, isTrouble = false): void {
    this.dispatchEvent(new CustomEvent<Message>("message", { detail: { text, isTrouble } }));
  }

  /** The game goes on if the new one cannot be opened. */
  async #start(cabinet: Cabinet, opening: Opening): Promise<void> {
    const showProgress = this.#showProgress();
    this.#tried = [cabinet, opening];
    if (cabinet.isEmpty) return this.say("");
    const { game: _game, engine: _engine, saves = cabinet.identity, ...options } = opening;
    let trouble: string | undefined;
    const isSame = this.#locker?.game === saves;
    const locker =
      (isSame && this.#locker) ||
      new Locker(saves, (text) => {
        trouble = text;
        this.say(text, true);
      });
    const saved = await locker.list("save");
    showProgress(0);
    const session = cabinet.start(JSON.stringify(options), saved.map(toItem), localTime());
    session.setStyle(JSON.stringify(this.#style));
    const recorded = session.isReplay ? await survey(session, showProgress) : undefined;
    if (recorded?.truncated) trouble = "This recording is truncated; it plays as far as it goes";
    trouble = session.departure() ?? trouble;
    if (recorded) session.seek(0);
    const wasLeft = !recorded && (await keeping.hasState(session, locker, "last"));
    showProgress(1);
    this.#opened = [cabinet, opening];
    this.#show(session, locker);
    this.recorded = recorded;
    const offer = wasLeft ? "Alt+C, or Continue, goes on where you left off" : "";
    this.say(trouble ?? offer, trouble !== undefined);
    this.dispatchEvent(new Event("start"));
  }

  #show(session: Session, locker: Locker): void {
    this.#keepPlace();
    this.session?.free();
    [this.session, this.#locker] = [session, locker];
  }

  /** A look at the title screen must not cost the player their place. */
  #keepPlace(): void {
    const { session } = this;
    if (!this.#locker || !session?.wasPlayed || !session.isInGame) return;
    this.attempt(keeping.saveState(session, this.#locker, "last"));
  }

  /** Gives a function that throws once a later turn has been taken. */
  #takeTurn(): () => void {
    const turn = ++this.#turn;
    return () => {
      if (turn !== this.#turn) throw new Superseded("Something else was opened meanwhile");
    };
  }

  #showProgress(): (done: number) => void {
    const stillWanted = this.#takeTurn();
    return (done) => {
      stillWanted();
      if (done > 0 && done < 1) this.say(`Loading… ${Math.floor(100 * done)}%`);
    };
  }

  #game(): [Session, Locker] {
    if (!this.session || !this.#locker) throw new Error("No game is open");
    return [this.session, this.#locker];
  }

  #playedGame(): [Session, Locker] {
    if (this.session?.isReplay) throw new Error("Take over the recording first");
    return this.#game();
  }

  #file(contents: BlobPart, suffix: string, type = "application/octet-stream"): File {
    return new File([contents], this.#game()[0].name.replace(/\.[^.]*$/, "") + suffix, { type });
  }

  #frame(time: number): void {
    if (this.#lifetime.signal.aborted) return;
    const elapsed = time - this.#lastFrame;
    this.#lastFrame = time;
    requestAnimationFrame((next) => this.#frame(next));
    if (!this.session) return;
    const [session, locker] = this.#game();
    this.#gamepads.poll(session, this.isInUse());
    const hadEnded = session.hasEnded || session.isReplay;
    this.#speaker.play(session.advance(elapsed, this.#speaker.sampleRate));
    if (session.hasEnded && !hadEnded) this.say("The engine has ended. Rewind, or restart it.");
    keeping.storeNews(session, locker);
    for (const news of session.takeNews()) this.say(news, true);
    const pixels = session.takePicture();
    if (pixels) {
      const image = new ImageData(new Uint8ClampedArray((pixels as Bytes).buffer), session.width);
      [this.#picture.width, this.#picture.height] = [image.width, image.height];
      this.#picture.getContext("2d")?.putImageData(image, 0, 0);
    }
    this.#display.draw(this.#picture, pixels !== undefined);
    this.dispatchEvent(new Event("frame"));
  }
}
