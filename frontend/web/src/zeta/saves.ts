/** The saves that Zeta has kept for a site's visitors. They are copied, and left as they are. */

import { openDB } from "idb";
import type { NamedBytes } from "../files";
import { Locker } from "../locker";

async function inZetasDatabase(name: string): Promise<NamedBytes[]> {
  if (!(await indexedDB.databases()).some((known) => known.name === name)) return [];
  const database = await openDB(name);
  const records: { filename: string; value: number[] }[] = await database.getAll("files");
  database.close();
  return records.map(({ filename, value }) => ({ name: filename, bytes: Uint8Array.from(value) }));
}

function inLocalStorage(prefix: string): NamedBytes[] {
  const own = Object.entries<string>(localStorage).filter(([key]) => key.startsWith(prefix));
  return own.map(([key, numbers]) => ({
    name: key.slice(prefix.length),
    bytes: Uint8Array.from(numbers.split(","), Number),
  }));
}

export async function adoptSaves(database: string, saves: string): Promise<void> {
  const locker = new Locker(saves, console.warn);
  if ((await locker.list("save")).length > 0) return;
  const files = [
    ...inLocalStorage(`zeta_${database}_file_`),
    ...(await inZetasDatabase(`zeta_${database}`)),
  ];
  for (const { name, bytes } of files) await locker.put("save", name.toUpperCase(), bytes);
}
