/** Playing a recording through, without holding up the page. */

import { Cabinet, type Session } from "../generated/core";
import { loadCore } from "./core";
import { type FileSource, read, toItem } from "./files";

/** An arrival on a board. Times are in seconds. */
export interface Board {
  time: number;
  stay: number;
  board: number;
  name: string;
  playing: boolean;
}

/** What `zztbox replay --verify --json` prints. */
export interface Verdict {
  verified: boolean;
  error: string | null;
  truncated: boolean;
  length: number;
  cycles: number;
  score: number | null;
  checksum: string;
  boards: Board[];
}

const SLICE_MILLISECONDS = 40;

/** Unlike a timer, this is not slowed in a hidden tab. */
function letOthersRun(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = resolve;
  }).finally(() => port1.close());
}

/** `progress` is given the part that is done, and may throw to give up. */
export async function survey(session: Session, progress: (done: number) => void): Promise<Verdict> {
  let pause = performance.now() + SLICE_MILLISECONDS;
  for (let done = session.survey(); done !== undefined; done = session.survey()) {
    if (performance.now() < pause) continue;
    await letOthersRun();
    progress(Math.min(done, 1));
    pause = performance.now() + SLICE_MILLISECONDS;
  }
  const verdict = session.verdict();
  if (!verdict) throw new Error("This is not a recording");
  return JSON.parse(verdict);
}

/** Checks a recording without showing it. */
export async function verify(
  recording: FileSource,
  engine?: FileSource | FileSource[],
): Promise<Verdict> {
  const [files, engines] = await Promise.all([read(recording), read(engine), loadCore()]);
  const cabinet = new Cabinet();
  for (const file of engines) cabinet.addEngine(toItem(file));
  cabinet.add(files.map(toItem));
  const session = cabinet.start("{}", [], "1991-01-15");
  cabinet.free();
  session.keepNoKeyframes();
  return survey(session, () => {}).finally(() => session.free());
}
