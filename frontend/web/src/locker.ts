/** One game's files in IndexedDB. What cannot be stored stays in memory, so it can be exported. */

import { type IDBPDatabase, openDB } from "idb";
import { zip } from "../generated/core";
import { describe } from "./core";
import { type Bytes, type NamedBytes, toItem } from "./files";

/** A `previous` file is the last version of a save or a state that was replaced or removed. */
type Kind = "save" | "state" | "cache" | "previous" | "printout";
type Key = [game: string, kind: Kind, name: string];
type Database = IDBPDatabase<{ files: { key: Key; value: Bytes } }>;

export const FOLDERS = { save: "", state: "states/", previous: "previous/", printout: "printed/" };

async function connect(): Promise<Database> {
  return openDB("zztbox", 1, { upgrade: (database) => void database.createObjectStore("files") });
}

let hasAsked = false;

/** Otherwise the browser may clear it all when its disk runs low. Once, since Firefox prompts. */
function askToPersist(): void {
  if (!hasAsked) navigator.storage?.persist?.().catch(() => false);
  hasAsked = true;
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}

export class Locker {
  readonly game: string;
  readonly #complain: (message: string) => void;
  readonly #unstored = new Map<Kind, Map<string, Bytes | undefined>>();

  constructor(game: string, complain: (message: string) => void) {
    this.game = game;
    this.#complain = complain;
  }

  async list(kind: Kind): Promise<NamedBytes[]> {
    const range = IDBKeyRange.bound([this.game, kind], [this.game, kind, []]);
    const stored = await this.#attempt(async (database) => {
      const { store } = database.transaction("files");
      const [keys, values] = await Promise.all([store.getAllKeys(range), store.getAll(range)]);
      return keys.map(([, , name], index) => [name, values[index]] as const);
    });
    const all = new Map([...(stored ?? []), ...(this.#unstored.get(kind) ?? [])]);
    return [...all].flatMap(([name, bytes]) => (bytes ? [{ name, bytes }] : []));
  }

  async get(kind: Kind, name: string): Promise<Bytes | undefined> {
    const stored = (database: Database) => database.get("files", [this.game, kind, name]);
    return this.#unstored.get(kind)?.get(name) ?? this.#attempt(stored);
  }

  /** With no bytes, it removes the file. Tells whether that was stored. */
  async put(kind: Kind, name: string, bytes: Bytes | undefined): Promise<boolean> {
    const unstored = this.#unstored.get(kind) ?? new Map<string, Bytes | undefined>();
    this.#unstored.set(kind, unstored.set(name, bytes));
    if (kind === "save" || kind === "state") askToPersist();
    const isStored = await this.#attempt(async (database) => {
      const key: Key = [this.game, kind, name];
      const { store, done } = database.transaction("files", "readwrite", { durability: "strict" });
      const write = async () => {
        const old = kind === "save" || kind === "state" ? await store.get(key) : undefined;
        if (old) await store.put(old, [this.game, "previous", name]);
        await (bytes ? store.put(bytes, key) : store.delete(key));
      };
      await Promise.all([write(), done]);
      return true;
    });
    if (isStored && unstored.get(name) === bytes) unstored.delete(name);
    return isStored ?? false;
  }

  async toZip(): Promise<Bytes> {
    const files = [];
    for (const [kind, folder] of Object.entries(FOLDERS)) {
      const named = (await this.list(kind as Kind)).map(({ name, bytes }) => ({
        name: folder + name.replaceAll("\\", "/"),
        bytes,
      }));
      files.push(...named);
    }
    if (files.length === 0) throw new Error("Nothing has been saved in this game");
    return zip(files.map(toItem)) as Bytes;
  }

  /** A connection is not kept, since the browser may close one at any time. */
  async #attempt<T>(work: (database: Database) => Promise<T>): Promise<T | undefined> {
    try {
      const database = await connect();
      return await work(database).finally(() => database.close());
    } catch (error) {
      const cause = describe(error) || "it is full";
      this.#complain(
        `This browser is not keeping saves (${cause}). Export them before you leave the page.`,
      );
      return undefined;
    }
  }
}
