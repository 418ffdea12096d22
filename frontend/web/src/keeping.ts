/** What a game keeps in its locker: saves, states and printouts. */

import type { Session } from "../generated/core";
import { type Bytes, members, type NamedBytes, toItem } from "./files";
import { baseName, FOLDERS, type Locker } from "./locker";
import { survey } from "./replay";

/** From 1 to 9, or where the player left off. */
export type Slot = number | "last";

function stateName(session: Session, slot: Slot): string {
  return `${session.name.toLowerCase()}.${slot}.zrec`;
}

/** Stores what the game has written since the last call. Failures are the locker's to tell. */
export function storeNews(session: Session, locker: Locker): void {
  for (const { name, bytes } of session.takeSaves()) void locker.put("save", name, bytes as Bytes);
  const printed = session.takePrinted();
  if (printed) void locker.put("printout", `${Date.now()}.txt`, new TextEncoder().encode(printed));
}

export async function hasState(session: Session, locker: Locker, slot: Slot): Promise<boolean> {
  return (await locker.get("state", stateName(session, slot))) !== undefined;
}

/** Tells whether it was stored. */
export async function saveState(session: Session, locker: Locker, slot: Slot): Promise<boolean> {
  const name = stateName(session, slot);
  const [isStored] = await Promise.all([
    locker.put("state", name, session.recording() as Bytes),
    locker.put("cache", name, session.cache(BigInt(BUILD)) as Bytes),
  ]);
  return isStored;
}

/** A replay at the state's moment. `progress` is also called after each wait. */
export async function loadState(
  session: Session,
  locker: Locker,
  slot: Slot,
  progress: (done: number) => void,
): Promise<Session> {
  const name = stateName(session, slot);
  const [recording, cache] = await Promise.all([
    locker.get("state", name),
    locker.get("cache", name),
  ]);
  if (!recording) throw new Error("Nothing is saved in that slot");
  progress(0);
  const state = session.state(recording, cache ?? new Uint8Array(), BigInt(BUILD));
  if (!state.hasEnded && !(await survey(state, progress)).verified) {
    throw new Error(`The state cannot be loaded: ${state.departure()}`);
  }
  return state;
}

/** Saved games, high scores and states, loose or zipped. Gives their number, if they were stored. */
export async function importFiles(session: Session, locker: Locker, files: NamedBytes[]) {
  const isWanted = ({ name }: NamedBytes) =>
    ![FOLDERS.previous, FOLDERS.printout].some((folder) => name.startsWith(folder));
  const all = files.flatMap(members).filter(isWanted);
  const isState = ({ name }: NamedBytes) => /\.zrec$/i.test(name);
  const saves = all
    .filter((file) => !isState(file))
    .map(({ name, bytes }) => {
      const path = session.pathFor(baseName(name));
      if (!path) throw new Error(`${name}: DOS cannot have this name; rename it, as SAVED.SAV`);
      return { name: path, bytes };
    });
  const twice = saves.find(
    ({ name }, index) => saves.findIndex((other) => other.name === name) < index,
  );
  if (twice) throw new Error(`Two of the files would both be ${twice.name}; rename one`);
  session.addSaves(saves.map(toItem));
  const stored = await Promise.all([
    ...saves.map(({ name, bytes }) => locker.put("save", name, bytes)),
    ...all.filter(isState).map(({ name, bytes }) => locker.put("state", baseName(name), bytes)),
  ]);
  return stored.every(Boolean) ? stored.length : undefined;
}
