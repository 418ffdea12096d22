/** Messages over the picture. Trouble stays until it is dismissed. */

import type { Message, Player } from "../player";
import { part } from "./parts";

const NEWS_MILLISECONDS = 4000;

export function wireNotes(root: ShadowRoot, player: Player): void {
  const note = part(root, "#note", HTMLElement);
  const dismiss = part(root, "#dismiss", HTMLElement);
  const hide = () => {
    note.hidden = true;
  };
  let timer: number | undefined;
  dismiss.onclick = hide;
  player.addEventListener("message", (event) => {
    const { text, isTrouble } = (event as CustomEvent<Message>).detail;
    part(root, "#message", HTMLElement).textContent = text;
    part(root, "#spoken", HTMLElement).textContent = text;
    note.classList.toggle("trouble", isTrouble);
    [note.hidden, dismiss.hidden] = [!text, !isTrouble];
    clearTimeout(timer);
    if (!isTrouble && player.session) timer = window.setTimeout(hide, NEWS_MILLISECONDS);
  });
}
