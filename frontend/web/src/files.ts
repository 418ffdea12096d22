/** Files from wherever a page or a player has them. */

import { Item, unzip } from "../generated/core";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface NamedBytes {
  name: string;
  bytes: Bytes;
}

/** A string is a URL. */
export type FileSource = string | URL | File | NamedBytes;

const LARGEST_MB = 64;

function requireSmall(name: string, size: number): void {
  if (size > LARGEST_MB << 20) {
    throw new Error(`${name}: it is larger than the limit of ${LARGEST_MB} MB`);
  }
}

export async function download(address: string | URL): Promise<NamedBytes> {
  const url = new URL(address, document.baseURI);
  const last = url.pathname.split("/").at(-1) || "download";
  const name = last.replace(
    /(%[\da-f]{2})+/gi,
    (run) => new URLSearchParams(`n=${run}`).get("n") ?? run,
  );
  const failed = (cause: string) => new Error(`${name} could not be downloaded: ${cause}`);
  const unreachable = () => {
    throw failed("the server cannot be reached, or does not let this page read it");
  };
  const response = await fetch(url).catch(unreachable);
  if (!response.ok) throw failed(`the server answered ${response.status}`);
  requireSmall(name, Number(response.headers.get("content-length")));
  return { name, bytes: new Uint8Array(await response.arrayBuffer().catch(unreachable)) };
}

async function readOne(source: FileSource): Promise<NamedBytes> {
  if (typeof source === "string" || source instanceof URL) return download(source);
  if (!(source instanceof File)) return source;
  requireSmall(source.name, source.size);
  const buffer = await source.arrayBuffer().catch(() => {
    throw new Error(`${source.name} cannot be read; if it is a folder, zip it`);
  });
  return { name: source.name, bytes: new Uint8Array(buffer) };
}

export function read(sources: FileSource | FileSource[] = []): Promise<NamedBytes[]> {
  return Promise.all([sources].flat().map(readOne));
}

export function toItem({ name, bytes }: NamedBytes): Item {
  return new Item(name, bytes);
}

/** A zip's members, or else the file itself. */
export function members(file: NamedBytes): NamedBytes[] {
  return unzip(toItem(file)).map(({ name, bytes }) => ({ name, bytes: bytes as Bytes }));
}

export function offer(file: File): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = file.name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
