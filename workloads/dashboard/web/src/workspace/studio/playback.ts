import { signal } from "@preact/signals";
import { decode, explain, fetchRoute, posting } from "../../api/http";
import { Right } from "../../gen/nova/access/v1/access_pb";
import { PreviewResponseSchema } from "../../gen/nova/voice/v1/voice_pb";
import { ensure } from "../../identity/rights";
import type { Spec } from "../model/spec";

/** Gets a WAV file. */
export type Source = (signal: AbortSignal) => Promise<ArrayBuffer>;

/** The one sound that is on its way or playing, or that has just failed. */
export const playback = signal<
  { readonly id: string; readonly phase: "loading" | "playing" | "failed"; readonly problem?: string } | undefined
>(undefined);

let context: AudioContext | undefined;
let current = new AbortController();

export function stopPlaying(): void {
  current.abort();
  playback.value = undefined;
}

export async function play(id: string, source: Source): Promise<void> {
  stopPlaying();
  current = new AbortController();
  const { signal } = current;
  // Safari lets sound start only within the touch itself.
  context ??= new AudioContext();
  void context.resume();
  playback.value = { id, phase: "loading" };
  try {
    await ensure(Right.CONFIGURE);
    const node = new AudioBufferSourceNode(context, { buffer: await context.decodeAudioData(await source(signal)) });
    signal.throwIfAborted();
    node.connect(context.destination);
    node.onended = () => signal.aborted || stopPlaying();
    node.start();
    signal.onabort = () => node.stop();
    playback.value = { id, phase: "playing" };
  } catch (error) {
    if (!signal.aborted) playback.value = { id, phase: "failed", problem: explain(error) };
  }
}

export function problemPlaying(prefix: string): string {
  return (playback.value?.id.startsWith(prefix) && playback.value.problem) || "";
}

export function clipSound(id: string): Source {
  return async (signal) => (await fetchRoute(`voices/clips/sound?id=${id}`, { signal })).arrayBuffer();
}

export function preview(choices: Spec): Source {
  return async (signal) => {
    const response = await fetchRoute("voices/preview", { signal, ...posting(choices) });
    return decode(PreviewResponseSchema, await response.json()).wav.slice().buffer;
  };
}
