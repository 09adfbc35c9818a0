import { signal } from "@preact/signals";
import { type Play, PlaybackState } from "../gen/nova/satellite/v1/satellite_pb";
import { Resampler } from "./resampler";

/** Absorbs the network's jitter before the first piece. */
const LEAD_SECONDS = 0.05;
/** A period of the deepest voice. */
const LEVEL_SECONDS = 0.015;

interface Sound {
  readonly resampler: Resampler;
  /** Each piece that has yet to end, with the sample at which it starts. */
  readonly sources: Map<AudioBufferSourceNode, number>;
  started: boolean;
  complete: boolean;
}

/** Plays sounds one after another, and acknowledges only what the loudspeaker really did. */
export class Player {
  readonly playing = signal(false);
  /** A sound is waiting, because browsers keep a page silent until it has been touched. */
  readonly blocked = signal(false);
  private readonly sounds = new Map<string, Sound>();
  /** Pieces of these may still be on their way. */
  private stopped: string[] = [];
  private nextSample = 0;

  constructor(
    private readonly context: AudioContext,
    private readonly acknowledge: (id: string, state: PlaybackState) => void,
  ) {
    context.addEventListener("statechange", () => this.settle());
  }

  play({ id, pcm, sampleRate, last }: Play): void {
    if (this.stopped.includes(id)) return;
    const sound = this.sounds.get(id) ?? {
      resampler: new Resampler(sampleRate || this.context.sampleRate, this.context.sampleRate),
      sources: new Map(),
      started: false,
      complete: false,
    };
    this.sounds.set(id, sound);
    sound.complete = last;
    const bytes = new DataView(pcm.buffer, pcm.byteOffset, pcm.byteLength);
    const samples = Float32Array.from({ length: pcm.length >> 1 }, (_, at) => bytes.getInt16(2 * at, true) / 32_768);
    this.schedule(sound, sound.resampler.push(samples));
    this.settle();
  }

  /** Stops one sound, or all. */
  stop(only?: string): void {
    for (const [id, sound] of this.sounds) {
      if (only !== undefined && id !== only) continue;
      for (const source of sound.sources.keys()) source.stop();
      this.sounds.delete(id);
      this.stopped = [...this.stopped.slice(-15), id];
      this.acknowledge(id, PlaybackState.CANCELLED);
    }
    if (this.sounds.size === 0) this.nextSample = 0;
    this.settle();
  }

  /** How loud the loudspeaker is just now, from 0 to 1. */
  level(): number {
    const { currentTime, sampleRate } = this.context;
    for (const { sources } of this.sounds.values()) {
      for (const [{ buffer }, start] of sources) {
        const at = Math.round(currentTime * sampleRate - start);
        if (!buffer || at < 0 || at >= buffer.length) continue;
        const samples = buffer.getChannelData(0).subarray(at, at + sampleRate * LEVEL_SECONDS);
        return Math.sqrt(samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0));
      }
    }
    return 0;
  }

  /** A new connection may use the old one's ids again. */
  reset(): void {
    this.stop();
    this.stopped = [];
  }

  private schedule(sound: Sound, samples: Float32Array<ArrayBuffer>): void {
    if (samples.length === 0) return;
    const { sampleRate, currentTime } = this.context;
    const source = this.context.createBufferSource();
    source.buffer = this.context.createBuffer(1, samples.length, sampleRate);
    source.buffer.copyToChannel(samples, 0);
    source.connect(this.context.destination);
    source.onended = () => {
      sound.sources.delete(source);
      this.settle();
    };
    if (this.nextSample <= currentTime * sampleRate) {
      this.nextSample = Math.ceil((currentTime + LEAD_SECONDS) * sampleRate);
    }
    sound.sources.set(source, this.nextSample);
    source.start(this.nextSample / sampleRate);
    this.nextSample += samples.length;
  }

  private settle(): void {
    const running = this.context.state === "running";
    for (const [id, sound] of running ? this.sounds : []) {
      if (!sound.started) this.acknowledge(id, PlaybackState.STARTED);
      sound.started = true;
      if (!sound.complete || sound.sources.size > 0) break;
      this.sounds.delete(id);
      this.acknowledge(id, PlaybackState.FINISHED);
    }
    this.playing.value = running && this.sounds.size > 0;
    this.blocked.value = !running && this.sounds.size > 0;
  }
}
