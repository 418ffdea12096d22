import type { FileSource } from "./files";

/** As on the command line. Files are named as they are in the game. */
export interface GameOptions {
  /** The engine to run: an EXE among the files. */
  program?: string;
  /** The rest of its command line. */
  arguments?: string;
  world?: string;
  board?: number;
  asTitle?: boolean;
  seed?: number;
  font?: string;
  palette?: string;
  before?: string[];
  blink?: boolean;
  machine?: "modern" | "dos" | "xt";
  adapter?: "mda" | "cga" | "ega" | "vga";
  /** In KB. */
  memory?: number;
  /** In MB. */
  ems?: number;
  /** In millions of instructions a second. */
  speed?: number;
}

export interface Opening extends GameOptions {
  /** A zip, a world, a saved game, a board or a recording; or several files of one game. */
  game?: FileSource | FileSource[];
  /** Zips of engines, for a game that brings none. */
  engine?: FileSource | FileSource[];
  /** The name that saves are kept under. By default it comes from the game's worlds. */
  saves?: string;
}

export interface Style {
  look?: "auto" | "cga" | "ega" | "vga";
  monitorColors?: boolean;
  blink?: "on" | "steady" | "bright";
}

const TEXTS = ["game", "engine", "saves", "program", "arguments", "world", "font", "palette"];
const WORDS = ["machine", "adapter"];
const NUMBERS = ["board", "seed", "memory", "ems", "speed"];
export const ATTRIBUTES = [...TEXTS, ...WORDS, ...NUMBERS, "before", "blink", "as-title"];

function parse(name: string, text: string): [string, unknown] {
  const word = text.trim().toLowerCase();
  if (name === "as-title") return ["asTitle", true];
  if (name === "before") return [name, text.split("\n").filter((line) => line.trim())];
  if (name === "blink") {
    if (!["on", "off"].includes(word)) throw new Error(`blink is on or off, not "${text}"`);
    return [name, word === "on"];
  }
  if (!NUMBERS.includes(name)) return [name, WORDS.includes(name) ? word : text.trim()];
  if (!/^\d*\.?\d+$/.test(word)) throw new Error(`${name} is a number, not "${text}"`);
  return [name, Number(word)];
}

export function fromAttributes(element: Element): Opening {
  const given = [...element.attributes].filter(({ name }) => ATTRIBUTES.includes(name));
  return Object.fromEntries(given.map(({ name, value }) => parse(name, value)));
}
