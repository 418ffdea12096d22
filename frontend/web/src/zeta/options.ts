/** Zeta's options, as zztbox's. */

import { type Bytes, download, members, type NamedBytes } from "../files";
import type { GameOptions, Style } from "../options";

type Mapper = string | Record<string, string> | ((name: string) => string | null | undefined);

type Entry =
  | { type: "zip"; url: string; filenameMapper?: Mapper; filenameFilter?(name: string): boolean }
  | { type: "file"; url: string; filename?: string }
  | { type: "array"; filename: string; data: ArrayLike<number> };

export type Charset = string | ArrayLike<number>;
export type Palette = string | { min?: number; max?: number; colors: (string | number[])[] };

export interface ZetaOptions {
  files: (Entry | string)[];
  arg?: string;
  commands?: (string | string[])[];
  storage?: { type?: string; database?: string };
  engine?: {
    charset?: Charset;
    palette?: Palette;
    memory_limit?: number;
    extended_memory_limit?: number;
  };
  render: { canvas: HTMLCanvasElement; blink_cycle_duration?: number; style?: string };
  audio?: { volume?: number };
}

const UNDERSTOOD = new Set([
  ...["files", "arg", "commands", "storage.database", "audio.volume"],
  ...["charset", "palette", "memory_limit", "extended_memory_limit"].map((key) => `engine.${key}`),
  ...["canvas", "blink_cycle_duration", "style"].map((key) => `render.${key}`),
]);
const GROUPS = ["storage", "engine", "render", "audio"];
const STYLES: Record<string, Style> = {
  "1991": { look: "cga", monitorColors: true },
  "1994": { look: "ega" },
};

export function noEffect(option: string): void {
  console.info(`zztbox: Zeta's option ${option} has no effect here`);
}

export function tellOfUnused(options: ZetaOptions): void {
  const names = Object.entries(options).flatMap(([key, value]) =>
    GROUPS.includes(key) ? Object.keys(value ?? {}).map((inner) => `${key}.${inner}`) : [key],
  );
  for (const name of names.filter((name) => !UNDERSTOOD.has(name))) noEffect(name);
}

/** Text blinks at the adapter's own rate, or not at all. */
export function blinking(seconds: number): Style {
  if (seconds > 0) noEffect(`render.blink_cycle_duration: ${seconds}`);
  return { blink: seconds > 0 ? "on" : seconds === 0 ? "steady" : "bright" };
}

export function toStyle({ render }: ZetaOptions): Style {
  const { style, blink_cycle_duration: seconds } = render;
  if (style && !STYLES[style]) noEffect(`render.style: ${style}`);
  return { ...STYLES[style ?? ""], ...(seconds === undefined ? {} : blinking(seconds)) };
}

export function toGameOptions({ arg, commands = [], engine }: ZetaOptions): GameOptions {
  const lines = commands.map((command) => [command].flat().join(" ").trim());
  const [program, ...rest] = lines.pop()?.split(" ") ?? [];
  const [memory, expanded] = [engine?.memory_limit ?? -1, engine?.extended_memory_limit ?? -1];
  return {
    program,
    before: lines,
    arguments: program ? rest.join(" ") : (arg ?? ""),
    memory: memory > 0 ? Math.min(memory, 736) : undefined,
    ems: expanded >= 0 ? Math.min(Math.ceil(expanded / 1024), 256) : undefined,
  };
}

function mapName(mapper: Mapper | undefined, name: string): string | null | undefined {
  if (typeof mapper === "function") return mapper(name);
  if (typeof mapper === "object") return mapper[name];
  const folder = mapper ? `${mapper.replace(/\/$/, "")}/` : "";
  return name.toLowerCase().startsWith(folder.toLowerCase()) ? name.slice(folder.length) : null;
}

export async function toFiles(entry: Entry | string): Promise<NamedBytes[]> {
  if (typeof entry === "string") return [await download(entry)];
  if (entry.type === "array") return [{ name: entry.filename, bytes: Uint8Array.from(entry.data) }];
  const file = await download(entry.url);
  if (entry.type === "file") return [{ ...file, name: entry.filename ?? file.name }];
  const zip = { ...file, name: file.name.replace(/(\.zip)?$/i, ".zip") };
  const { filenameMapper, filenameFilter } = entry;
  if (!filenameMapper && !filenameFilter) return [zip];
  return members(zip).flatMap(({ name, bytes }) => {
    const mapped = mapName(filenameMapper, name);
    return mapped && (filenameFilter?.(mapped) ?? true) ? [{ name: mapped, bytes }] : [];
  });
}

/** As a PAL file. */
export function paletteBytes({ min = 0, max = 255, colors }: Exclude<Palette, string>): Bytes {
  const shares = colors.flatMap((color) => {
    if (typeof color !== "string")
      return color.slice(0, 3).map((level) => (level - min) / (max - min));
    const digits = color.match(color.length === 4 ? /[^#]/g : /[^#]{2}/g) ?? [];
    return digits.map((part) => Number.parseInt(part.padEnd(2, part), 16) / 255);
  });
  return Uint8Array.from(shares, (share) => Math.round(63 * share));
}
