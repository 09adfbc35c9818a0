const HERTZ = 520;
const LOUDNESS = 0.4;
/** Three half-second pulses and a rest: the pattern that means "get out". */
const ROUND_SECONDS = 4;

/** Sounds until the returned function is called. A browser that holds sound back starts at the first touch. */
export function soundSiren(): () => void {
  const context = new AudioContext();
  const buffer = context.createBuffer(1, ROUND_SECONDS * context.sampleRate, context.sampleRate);
  const samples = buffer.getChannelData(0);
  for (let at = 0; at < samples.length; at++) {
    const second = at / context.sampleRate;
    if (second < 3 && second % 1 < 0.5) samples[at] = LOUDNESS * Math.sign(Math.sin(2 * Math.PI * HERTZ * second));
  }
  const source = new AudioBufferSourceNode(context, { buffer, loop: true });
  source.connect(context.destination);
  source.start();
  const stopped = new AbortController();
  addEventListener("pointerup", () => void context.resume(), { signal: stopped.signal });
  return () => {
    if (!stopped.signal.aborted) void context.close();
    stopped.abort();
  };
}
