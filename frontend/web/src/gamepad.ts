/** Gamepads, which a browser only lets a page poll. */

import type { Session } from "../generated/core";

const AXES = 4;
const BUTTONS = 16;

function connected(): Gamepad[] {
  try {
    return navigator.getGamepads().filter((pad) => pad !== null);
  } catch {
    // Plain HTTP and some frames have none.
    return [];
  }
}

/** On a pad that the browser does not know, a later axis may be a trigger, which rests at -1. */
function lean(pad: Gamepad, axis: number): number {
  return pad.mapping === "standard" || axis < 2 ? (pad.axes[axis] ?? 0) : 0;
}

export class Gamepads {
  readonly #buttons = new Array<boolean>(BUTTONS).fill(false);
  readonly #axes = new Array<number>(AXES).fill(0);

  /** All pads count as one, and as none while the player is not the one in use. */
  poll(session: Session, isInUse: boolean): void {
    const pads = isInUse ? connected() : [];
    this.#buttons.forEach((was, index) => {
      const is = pads.some((pad) => pad.buttons[index]?.pressed);
      if (is !== was) session.padButton(index, is);
      this.#buttons[index] = is;
    });
    this.#axes.forEach((was, index) => {
      const is = pads.reduce((sum, pad) => sum + lean(pad, index), 0);
      if (is !== was) session.padAxis(index, is);
      this.#axes[index] = is;
    });
  }
}
