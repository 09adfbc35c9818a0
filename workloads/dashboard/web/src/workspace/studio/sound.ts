/** The rate at which Nova keeps clips. */
export const RATE = 32_000;

const MAX_FILE_BYTES = 200 * 2 ** 20;
const MAX_MINUTES = 20;
/** Models want sentences of 3 to 10 seconds. These count steps, of a twentieth of a second. */
const STEP = RATE / 20;
const SHORTEST = 70;
const LONGEST = 200;
const MARGIN = 4;
/** The share of the loudest step's power under which a step is a pause. */
const PAUSE = 1e-3;

/** Its message says what is wrong with a file, and what to do. */
export class Unusable extends Error {}

/** Reads any format that the browser plays, as mono at RATE. */
export async function decodeSound(file: Blob): Promise<Float32Array> {
  if (file.size === 0) throw new Unusable("It is empty.");
  if (file.size > MAX_FILE_BYTES) throw new Unusable("It is over 200 MiB. Cut it shorter, or save it as MP3.");
  const sound = await file
    .arrayBuffer()
    .then((bytes) => new OfflineAudioContext(1, 1, RATE).decodeAudioData(bytes))
    .catch(() => {
      throw new Unusable("This browser finds no sound in it. Use MP3, M4A, Ogg, WebM, FLAC or WAV.");
    });
  if (sound.duration > MAX_MINUTES * 60) throw new Unusable(`It lasts over ${MAX_MINUTES} minutes. Cut it shorter.`);
  const mono = new Float32Array(sound.length);
  for (let channel = 0; channel < sound.numberOfChannels; channel++) {
    sound.getChannelData(channel).forEach((level, at) => {
      mono[at] = (mono[at] ?? 0) + level / sound.numberOfChannels;
    });
  }
  return mono;
}

/** Cuts a recording into clips at its pauses, and leaves out the quiet around each. Silence stays one clip. */
export function cutAtPauses(sound: Float32Array): Float32Array[] {
  const power = Array.from(
    { length: Math.ceil(sound.length / STEP) },
    (_, step) => sound.subarray(step * STEP, (step + 1) * STEP).reduce((sum, level) => sum + level * level, 0) / STEP,
  );
  const floor = PAUSE * power.reduce((most, it) => Math.max(most, it), 0);
  const around = (step: number) => power.slice(step - 2, step + 2).reduce((sum, it) => sum + Math.max(it, floor), 0);
  const lastSound = (before: number) => power.findLastIndex((it, step) => step < before && it > floor);
  const end = Math.min(power.length, lastSound(power.length) + 1 + MARGIN);
  const clips: Float32Array[] = [];
  for (let from = 0; ; ) {
    const first = power.findIndex((it, step) => step >= from && it > floor);
    if (first < 0) return clips.length > 0 ? clips : [sound.subarray(0, LONGEST * STEP)];
    const start = Math.max(from, first - MARGIN);
    from = end;
    if (end - start > LONGEST) {
      from = start + SHORTEST;
      const latest = Math.min(start + LONGEST, end - SHORTEST);
      for (let step = from; step <= latest; step++) if (around(step) <= around(from)) from = step;
    }
    // Nova takes nothing under a second, so a lone word keeps some of the quiet after it.
    const stop = Math.max(Math.min(from, lastSound(from) + 1 + MARGIN), start + RATE / STEP);
    clips.push(sound.subarray(start * STEP, stop * STEP));
  }
}

export function toWav(sound: Float32Array): Blob {
  const samples = Int16Array.from(sound, (level) => Math.round(32_767 * Math.max(-1, Math.min(1, level))));
  const words = (...values: number[]) => new Uint32Array(values);
  const format = [words(16), new Uint16Array([1, 1]), words(RATE, 2 * RATE), new Uint16Array([2, 16])];
  const size = samples.byteLength;
  return new Blob(["RIFF", words(36 + size), "WAVEfmt ", ...format, "data", words(size), samples]);
}
