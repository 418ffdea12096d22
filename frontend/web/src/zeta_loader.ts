/** Stands in for Zeta's script of this name. It is no module, so it loads the player itself. */

import type { ZetaEmulator, ZetaOptions } from "./zeta/load";

const script = document.currentScript as HTMLScriptElement;

Object.assign(window, {
  async ZetaLoad(options: ZetaOptions, callback?: (emulator: ZetaEmulator) => void) {
    const { loadZeta }: typeof import("./index") = await import(
      new URL("zztbox.js", script.src).href
    );
    const emulator = await loadZeta(options);
    if (emulator) callback?.(emulator);
  },
});
