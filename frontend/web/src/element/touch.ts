/** Touch controls: two sticks, the keys that ZZT asks for most, and the phone's own keyboard. */

import type { Player } from "../player";
import { onHold, part } from "./parts";

/** A touch this far from a stick's middle, in parts of its width, leans it all the way. */
const REACH = 0.25;

export function wireTouch(root: ShadowRoot, player: Player): void {
  ["#move", "#shoot"].forEach((selector, index) => {
    const stick = part(root, selector, HTMLElement);
    onHold(stick, (pointer) => {
      const { left, top, width, height } = stick.getBoundingClientRect();
      const x = pointer ? ((pointer.clientX - left) / width - 0.5) / REACH : 0;
      const y = pointer ? ((pointer.clientY - top) / height - 0.5) / REACH : 0;
      // The lesser lean is dropped, or it could count for a moment as the axes change in turn.
      const isAcross = Math.abs(x) > Math.abs(y);
      player.session?.padAxis(2 * index + (isAcross ? 1 : 0), 0);
      player.session?.padAxis(2 * index + (isAcross ? 0 : 1), isAcross ? x : y);
    });
  });
  for (const button of root.querySelectorAll<HTMLElement>("[data-key]")) {
    button.onclick = () => player.press(button.dataset.key ?? "");
  }

  // A phone's keyboard tells what the text has become, and not which key was pressed.
  const typing = part(root, "#typing", HTMLInputElement);
  let typed = "";
  typing.oninput = () => {
    let kept = 0;
    while (kept < typed.length && typed[kept] === typing.value[kept]) kept++;
    for (const _ of typed.slice(kept)) player.press("backspace");
    player.session?.typeText(typing.value.slice(kept));
    typed = typing.value;
  };
  typing.onkeydown = ({ key }) => {
    if (key === "Enter" || (key === "Backspace" && !typed)) player.press(key);
    if (key === "Enter") typing.blur();
  };
  typing.onblur = () => {
    typing.value = typed = "";
  };
}
