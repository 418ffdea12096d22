/** The WebAssembly core, which all the players of a page share. */

import instantiate from "../generated/core";
import { download } from "./files";

let loading: Promise<unknown> | undefined;

export async function loadCore(): Promise<void> {
  // As bytes, since not every server knows the type of a .wasm file.
  loading ??= download(new URL("zztbox.wasm", import.meta.url)).then(({ bytes }) =>
    instantiate({ module_or_path: bytes }),
  );
  await loading.catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
}

export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
