import { signal } from "@preact/signals";
import { explain } from "../api/http";
import { fetchMedia, sleep } from "./media";

/** iPhones have only the managed kind. */
const Source: typeof MediaSource | undefined =
  (globalThis as { ManagedMediaSource?: typeof MediaSource }).ManagedMediaSource ?? globalThis.MediaSource;

const AHEAD_S = 8;
const BEHIND_S = 30;
/** A shorter break in the footage is not worth mentioning. */
const SEAM_MS = 1_500;

interface Segment {
  readonly start: number;
  readonly end: number;
  readonly type: string;
  readonly video: ArrayBuffer;
}

/** Plays a camera's segments in a video element. All times are the recorder's, in milliseconds since 1970. */
export class Player {
  /** When the picture on show was taken. */
  readonly shown = signal<number | undefined>(undefined);
  /** The gap that was last passed over. */
  readonly skipped = signal<readonly [from: number, to: number] | undefined>(undefined);
  readonly problem = signal("");
  /** This browser cannot play the camera's video. */
  readonly unplayable = signal(Source === undefined);

  private buffer: SourceBuffer | undefined;
  /** The time at the element's zero. */
  private origin = 0;
  private run = new AbortController();
  private loop = Promise.resolve();

  constructor(private readonly camera: string) {}

  /** Shows the recording from a time, or else the live picture. */
  play(video: HTMLVideoElement, from?: number): void {
    this.stop();
    this.run = new AbortController();
    const { signal } = this.run;
    this.skipped.value = undefined;
    this.problem.value = "";
    this.loop = this.loop.then(() => this.follow(video, from, signal));
  }

  stop(): void {
    this.run.abort();
    this.shown.value = undefined;
  }

  private async follow(video: HTMLVideoElement, from: number | undefined, signal: AbortSignal): Promise<void> {
    const live = from === undefined;
    let after = from;
    let placed = false;
    const ticker = setInterval(() => placed && !signal.aborted && this.tick(video), 200);
    while (!signal.aborted && !this.unplayable.value) {
      const ahead = this.seconds(after ?? 0) - video.currentTime;
      if (document.hidden || (placed && !live && ahead > AHEAD_S && !video.error)) {
        await sleep(100);
        continue;
      }
      try {
        if (video.error && placed) [placed, after] = [false, live ? undefined : after];
        const segment = await this.fetch(live ? "live" : "footage", after, signal);
        if (!segment) {
          // Nova has waited for a live one already.
          if (live) this.problem.value = "No video is arriving.";
          else if (!placed) this.problem.value = "Nothing has been recorded since then.";
          await pause(1_000, signal);
          continue;
        }
        const target = Math.max(segment.start, after ?? 0);
        if (!placed && !live && after && segment.start - after > SEAM_MS) this.skipped.value = [after, segment.start];
        after = segment.end;
        const buffer = await this.append(video, segment, !placed);
        if (signal.aborted || !buffer?.buffered.length) continue;
        const lagging = live && this.seconds(segment.start) - video.currentTime > (segment.end - segment.start) / 500;
        if (!placed || lagging) video.currentTime = Math.max(this.seconds(target), buffer.buffered.start(0));
        placed = true;
        this.problem.value = "";
      } catch (error) {
        if (!signal.aborted) this.problem.value = explain(error, "The video broke off.");
        await pause(2_000, signal);
      }
    }
    clearInterval(ticker);
  }

  private async fetch(route: string, after: number | undefined, signal: AbortSignal): Promise<Segment | undefined> {
    const query = { camera: this.camera, after: after ? new Date(after).toISOString() : "" };
    const response = await fetchMedia(route, query, signal);
    if (response.status === 204) return undefined;
    const header = (name: string) => response.headers.get(name) ?? "";
    return {
      start: Date.parse(header("Nova-Start")),
      end: Date.parse(header("Nova-End")),
      type: header("Content-Type"),
      video: await response.arrayBuffer(),
    };
  }

  private async append(video: HTMLVideoElement, segment: Segment, afresh: boolean): Promise<SourceBuffer | undefined> {
    if (!Source?.isTypeSupported(segment.type)) {
      this.unplayable.value = true;
      return undefined;
    }
    if (!this.buffer || video.error || segment.start < this.origin) {
      const source = new Source();
      video.disableRemotePlayback = true;
      video.src = URL.createObjectURL(source);
      await once(source, "sourceopen");
      URL.revokeObjectURL(video.src);
      // Further back than any recording reaches.
      this.origin = segment.start - 8 * 86_400_000;
      this.buffer = source.addSourceBuffer(segment.type);
    }
    const { buffer } = this;
    const passed = afresh ? Infinity : video.currentTime - BEHIND_S;
    if (buffer.buffered.length > 0 && buffer.buffered.start(0) < passed) {
      buffer.remove(0, passed);
      await once(buffer, "updateend");
    }
    buffer.changeType(segment.type);
    buffer.timestampOffset = this.seconds(segment.start);
    buffer.appendBuffer(segment.video);
    await once(buffer, "updateend");
    return buffer;
  }

  /** Notes the time, and leaps a gap at which the element would wait for ever. */
  private tick(video: HTMLVideoElement): void {
    const { buffered, currentTime } = video;
    const at = (seconds: number) => Math.round(this.origin + seconds * 1000);
    if (!video.seeking) this.shown.value = at(currentTime);
    if (video.paused || video.readyState >= video.HAVE_FUTURE_DATA) return;
    for (let i = 0; i < buffered.length; i++) {
      if (buffered.end(i) > currentTime + 1.5 && buffered.start(i) <= currentTime) return;
      if (buffered.start(i) <= currentTime) continue;
      const gap = [at(i > 0 ? buffered.end(i - 1) : currentTime), at(buffered.start(i))] as const;
      if (gap[1] - gap[0] > SEAM_MS) this.skipped.value = gap;
      video.currentTime = buffered.start(i);
      return;
    }
  }

  private seconds(time: number): number {
    return (time - this.origin) / 1000;
  }
}

function once(target: EventTarget, event: string): Promise<unknown> {
  return new Promise((resolve) => target.addEventListener(event, resolve, { once: true }));
}

async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(AbortSignal.any([signal, AbortSignal.timeout(milliseconds)]), "abort");
}
