import type { JsonObject, JsonValue } from "@bufbuild/protobuf";
import { signal } from "@preact/signals";
import { decode, explain, fetchRoute, posting, request } from "../../api/http";
import { Right } from "../../gen/nova/access/v1/access_pb";
import {
  AddClipResponseSchema,
  type Clip,
  Flaw,
  ListVoicesResponseSchema,
  TranscribeClipResponseSchema,
  type Voice,
} from "../../gen/nova/voice/v1/voice_pb";
import { ensure } from "../../identity/rights";
import { cutAtPauses, decodeSound, toWav, Unusable } from "./sound";

/** Longer than Nova lets a clip wait for the recogniser. */
const PATIENCE_MS = 150_000;

/** A file or a recording on its way into a voice. It stays after a failure, so that it can be tried again. */
export interface Arrival {
  readonly voice: string;
  readonly file: File;
  readonly progress: string;
  readonly problem?: string;
  /** Trying again will not help. */
  readonly hopeless?: boolean;
}

export const recorded = signal<readonly Voice[]>([]);
export const recordedUnread = signal("");
export const arrivals = signal<readonly Arrival[]>([]);
/** By clip: true while it waits for the recogniser, or else why that gave no words. */
export const hearing = signal<Readonly<Record<string, true | string | undefined>>>({});

let readings = 0;
let uploading = Promise.resolve();
let transcribing = Promise.resolve();

export async function refreshRecorded(): Promise<void> {
  const reading = ++readings;
  try {
    const { voices } = decode(ListVoicesResponseSchema, await request("voices"));
    if (reading === readings) recorded.value = voices;
    recordedUnread.value = "";
  } catch (error) {
    recordedUnread.value = explain(error);
  }
}

/** Resolves to why it failed, or to nothing. */
export async function change(route: string, body: JsonObject): Promise<string> {
  try {
    await ensure(Right.CONFIGURE);
    await request(route, body);
    return "";
  } catch (error) {
    return explain(error);
  } finally {
    await refreshRecorded();
  }
}

export function secondsOf(clips: readonly Clip[]): number {
  return clips.reduce((sum, { duration }) => sum + Number(duration?.seconds ?? 0) + (duration?.nanos ?? 0) / 1e9, 0);
}

export function lengthInWords(seconds: number): string {
  return seconds < 90 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

export function dismiss(file: File): void {
  arrivals.value = arrivals.value.filter((it) => it.file !== file);
}

/** Adds files one after another, and goes on while another screen is on show. */
export function addFiles(voice: string, files: readonly File[]): void {
  for (const file of files) {
    dismiss(file);
    arrivals.value = [...arrivals.value, { voice, file, progress: "Waiting" }];
    uploading = uploading.then(() => upload(voice, file));
  }
}

async function upload(voice: string, file: File): Promise<void> {
  const tell = (news: Partial<Arrival>) => {
    arrivals.value = arrivals.value.map((it) => (it.file === file ? { ...it, ...news } : it));
  };
  try {
    tell({ progress: "Reading" });
    const pieces = cutAtPauses(await decodeSound(file));
    for (const [at, piece] of pieces.entries()) {
      tell({ progress: pieces.length > 1 ? `Adding clip ${at + 1} of ${pieces.length}` : "Adding" });
      await ensure(Right.CONFIGURE);
      const added = await patiently(`voices/clips?voice=${voice}`, { method: "POST", body: toWav(piece) });
      const { clip } = decode(AddClipResponseSchema, added);
      await refreshRecorded();
      if (clip && !clip.transcript && !clip.flaws.includes(Flaw.SILENT)) transcribe(clip.id);
    }
    dismiss(file);
  } catch (error) {
    tell(error instanceof Unusable ? { problem: error.message, hopeless: true } : { problem: explain(error) });
  }
}

async function patiently(route: string, options: RequestInit): Promise<JsonValue> {
  return (await fetchRoute(route, { signal: AbortSignal.timeout(PATIENCE_MS), ...options })).json();
}

/** Has the recogniser fill in a clip's words, unless somebody has typed them by then. */
export function transcribe(id: string): void {
  const wanted = () => recorded.value.some(({ clips }) => clips.some((it) => it.id === id && !it.transcript));
  const hear = async () => {
    if (!wanted()) return "";
    const heard = await patiently("voices/clips/transcribe", posting({ id }));
    const { transcript } = decode(TranscribeClipResponseSchema, heard);
    if (!transcript) return "Nova heard no words in it.";
    return wanted() ? change("voices/clips/transcript", { id, transcript }) : "";
  };
  hearing.value = { ...hearing.value, [id]: true };
  transcribing = transcribing.then(async () => {
    const problem = await hear().catch(explain);
    hearing.value = { ...hearing.value, [id]: problem };
  });
}
