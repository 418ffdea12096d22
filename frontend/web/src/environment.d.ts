/** Differs between any two builds of the core. `scripts/web` defines it. */
declare const BUILD: string;

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "*.html" {
  const text: string;
  export default text;
}

interface Navigator {
  readonly keyboard?: { lock?(codes: string[]): Promise<void> };
}

declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare const sampleRate: number;
declare function registerProcessor(name: string, processor: new () => AudioWorkletProcessor): void;
