// A sound card for Python's AudioStream. Each block is scheduled to begin at the sample where the last ends.

const RATE = 48000;
// A page is held up more often than a desktop program, so it keeps this much more sound in hand.
const RESERVE = 0.025 * RATE;

export class SoundCard {
  /** @type {{context: AudioContext, volume: GainNode} | undefined} */
  #output;
  /** The sample, by the context's clock, at which the queue runs out. */
  #end = 0;
  #muted = false;

  /** A browser allows sound only once this has been called during a tap or a key press. */
  start() {
    if (!this.#output) {
      const context = new AudioContext({ sampleRate: RATE });
      const volume = new GainNode(context, { gain: Number(!this.#muted) });
      volume.connect(context.destination);
      this.#output = { context, volume };
    }
    if (this.#output.context.state !== "running") this.#output.context.resume();
  }

  /** @returns {boolean} Whether the sound is now off. */
  toggleMute() {
    this.#muted = !this.#muted;
    this.#output?.volume.gain.setTargetAtTime(Number(!this.#muted), this.#output.context.currentTime, 0.01);
    return this.#muted;
  }

  /** The first sample that can still be scheduled. The browser renders ahead of its clock. */
  #earliest() {
    const context = this.#output?.context;
    return context ? Math.ceil((context.currentTime + context.baseLatency) * RATE) : 0;
  }

  /** The stream takes 0 for a gap, so that is not reported while some of the reserve is left. */
  queued() {
    const samples = this.#end - this.#earliest();
    return samples > 0 ? Math.max(1, samples - RESERVE) : 0;
  }

  /** @param {Int16Array} samples Left and right, in turn. */
  queue(samples) {
    if (this.#output?.context.state !== "running") return;
    const { context, volume } = this.#output;
    const buffer = context.createBuffer(2, samples.length / 2, RATE);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let at = 0; at < channel.length; at++) channel[at] = samples[2 * at + side] / 32768;
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    const start = this.queued() ? this.#end : this.#earliest() + RESERVE;
    source.connect(volume);
    source.start(start / RATE);
    this.#end = start + buffer.length;
  }
}
