import { PlayerElement } from "./element";

export type { FileSource, NamedBytes } from "./files";
export type { GameOptions, Opening, Style } from "./options";
export { Player } from "./player";
export { type Board, type Verdict, verify } from "./replay";
export { loadZeta, type ZetaEmulator, type ZetaOptions } from "./zeta/load";
export { PlayerElement };

declare global {
  interface HTMLElementTagNameMap {
    "zztbox-player": PlayerElement;
  }
}

if (!customElements.get("zztbox-player")) customElements.define("zztbox-player", PlayerElement);
