/** A recording's controls. */

import type { Player } from "../player";
import type { Verdict } from "../replay";
import { part, setText } from "./parts";

function clock(time: number): string {
  return new Date(1000 * time)
    .toISOString()
    .slice(11, 19)
    .replace(/^00:0?/, "");
}

/** Gives the function that brings them up to date. */
export function wireTransport(root: ShadowRoot, player: Player): () => void {
  const bar = part(root, "#transport", HTMLElement);
  const pause = part(root, "#pause", HTMLElement);
  const time = part(root, "#clock", HTMLElement);
  const position = part(root, "#position", HTMLInputElement);
  const boards = part(root, "#boards", HTMLSelectElement);
  const speed = part(root, "#speed", HTMLSelectElement);
  pause.onclick = () => player.togglePause();
  position.oninput = () => player.seek(position.valueAsNumber);
  boards.onchange = () => player.seek(Number(boards.value));
  speed.onchange = () => {
    player.speed = Number(speed.value);
  };
  part(root, "#take-over", HTMLElement).onclick = () => player.attempt(player.takeOver());

  const describe = ({ length, boards: arrivals }: Verdict) => {
    position.max = String(length);
    speed.value = "1";
    const [marks, options] = [new DocumentFragment(), new DocumentFragment()];
    for (const { time, board, name } of arrivals) {
      const mark = marks.appendChild(document.createElement("span"));
      mark.style.left = `${(100 * time) / length}%`;
      // By then the board has been drawn.
      options.append(new Option(`${clock(time)} ${name || `Board ${board}`}`, String(time + 0.06)));
    }
    part(root, "#marks", HTMLElement).replaceChildren(marks);
    boards.replaceChildren(options);
    boards.hidden = arrivals.length === 0;
  };

  let described: Verdict | undefined;
  return () => {
    const { recorded } = player;
    bar.hidden = !recorded;
    if (!recorded) return;
    if (described !== recorded) describe(recorded);
    described = recorded;
    position.valueAsNumber = player.time;
    const current = recorded.boards.findLastIndex(({ time }) => time <= player.time);
    if (boards.selectedIndex !== current) boards.selectedIndex = current;
    setText(time, `${clock(player.time)} / ${clock(recorded.length)}`);
    setText(pause, player.isPaused ? "Play" : "Pause");
  };
}
