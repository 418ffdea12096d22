/** Sound, from the first gesture on. */

const GESTURES = ["keydown", "pointerup"];
/** In seconds. Without a worklet, pieces are scheduled this far ahead, and never much further. */
const LEAD = 0.05;
const LONGEST_LEAD = 0.2;

export class Speaker {
  #context?: AudioContext;
  #gain?: GainNode;
  #worklet?: AudioWorkletNode;
  #volume = 0.5;
  #scheduledUntil = 0;

  constructor(signal: AbortSignal) {
    for (const gesture of GESTURES) {
      document.addEventListener(gesture, () => this.#wake(), { signal, capture: true });
    }
    signal.addEventListener("abort", () => void this.#context?.close());
  }

  get sampleRate(): number {
    return this.#context?.sampleRate ?? 8000;
  }

  get volume(): number {
    return this.#volume;
  }

  set volume(volume: number) {
    this.#volume = Math.min(Math.max(volume, 0), 1) || 0;
    // The core leaves room for twice its level.
    if (this.#gain) this.#gain.gain.value = 2 * this.#volume;
  }

  play(samples: Int16Array): void {
    if (this.#context?.state !== "running" || !this.#gain || samples.length === 0) return;
    const levels = new Float32Array(samples).map((sample) => sample / 32768);
    if (this.#worklet) this.#worklet.port.postMessage(levels, [levels.buffer]);
    else this.#schedule(this.#context, this.#gain, levels);
  }

  #wake(): void {
    if (!this.#context) {
      const context = new AudioContext({ latencyHint: "interactive" });
      const gain = new GainNode(context, { gain: 2 * this.#volume });
      gain.connect(context.destination);
      [this.#context, this.#gain] = [context, gain];
      // Browsers give a page that is served over plain HTTP no worklets.
      context.audioWorklet
        ?.addModule(new URL("zztbox-speaker.js", import.meta.url))
        .then(() => {
          this.#worklet = new AudioWorkletNode(context, "zztbox", { outputChannelCount: [1] });
          this.#worklet.connect(gain);
        })
        .catch((error: unknown) => console.warn("zztbox: sound goes on without a worklet", error));
    }
    void this.#context.resume();
  }

  #schedule(context: AudioContext, gain: GainNode, levels: Float32Array<ArrayBuffer>): void {
    const now = context.currentTime;
    if (this.#scheduledUntil > now + LONGEST_LEAD) return;
    if (this.#scheduledUntil < now) this.#scheduledUntil = now + LEAD;
    const buffer = context.createBuffer(1, levels.length, context.sampleRate);
    buffer.copyToChannel(levels, 0);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(gain);
    source.start(this.#scheduledUntil);
    this.#scheduledUntil += buffer.duration;
  }
}
