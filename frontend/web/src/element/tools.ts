/** The tool bar and its menu. */

import { offer } from "../files";
import type { Player } from "../player";
import { onHold, part } from "./parts";

const SLOTS = 9;

function pickFiles(use: (files: File[]) => void): void {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: true });
  input.onchange = () => use([...(input.files ?? [])]);
  input.click();
}

export function wireTools(root: ShadowRoot, player: Player): void {
  const actions: Record<string, () => Promise<unknown>> = {
    open: async () => pickFiles((files) => player.attempt(player.add(files))),
    import: async () => pickFiles((files) => player.attempt(player.importSaves(files))),
    export: async () => offer(await player.exportSaves()),
    screenshot: async () => offer(await player.screenshot()),
    recording: async () => offer(player.recording()),
    restart: () => player.restart(),
    continue: () => player.loadState("last"),
    "save-state": () => player.saveState(),
    "load-state": () => player.loadState(),
  };
  for (const [id, action] of Object.entries(actions)) {
    part(root, `#${id}`, HTMLElement).onclick = () => player.attempt(action());
  }
  onHold(part(root, "#rewind", HTMLElement), (pointer) => player.session?.setRewinding(!!pointer));

  const [more, menu] = [part(root, "#more", HTMLElement), part(root, "#menu", HTMLElement)];
  more.onclick = () => {
    more.ariaExpanded = String(!menu.toggleAttribute("hidden"));
  };
  const slot = part(root, "#slot", HTMLSelectElement);
  slot.append(...Array.from({ length: SLOTS }, (_, index) => new Option(String(index + 1))));
  slot.onchange = () => {
    player.slot = Number(slot.value);
  };
  const volume = part(root, "#volume", HTMLInputElement);
  volume.oninput = () => {
    player.volume = volume.valueAsNumber;
  };
}
