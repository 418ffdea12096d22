/** The audio thread's side: a queue that fills before it plays, and skips rather than lags. */

const MARGIN = Math.round(0.04 * sampleRate);
const LONGEST = 4 * MARGIN;

class Queue extends AudioWorkletProcessor {
  readonly #ring = new Float32Array(sampleRate);
  #read = 0;
  #written = 0;
  #isFlowing = false;

  constructor() {
    super();
    this.port.onmessage = ({ data }: MessageEvent<Float32Array>) => {
      for (const level of data) this.#ring[this.#written++ % this.#ring.length] = level;
      if (this.#written - this.#read > LONGEST) this.#read = this.#written - MARGIN;
      this.#isFlowing ||= this.#written - this.#read >= MARGIN;
    };
  }

  process(_: Float32Array[][], outputs: Float32Array[][]): boolean {
    const output = outputs[0]?.[0] ?? new Float32Array();
    this.#isFlowing &&= this.#written - this.#read >= output.length;
    for (let index = 0; this.#isFlowing && index < output.length; index++) {
      output[index] = this.#ring[this.#read++ % this.#ring.length] ?? 0;
    }
    return true;
  }
}

registerProcessor("zztbox", Queue);
