import { create, toJson } from "@bufbuild/protobuf";
import { signal } from "@preact/signals";
import { decode, explain, newRequestId } from "../api/http";
import { Ending, StreamSayRequestSchema, StreamSayResponseSchema, type Turn } from "../gen/nova/turn/v1/turn_pb";
import { selectedZone } from "../house/zones";
import { stream } from "./stream";

const MAX_EXCHANGES = 30;

const BROKE_OFF = "The reply broke off, because the connection to Nova was lost.";

export interface Exchange {
  readonly id: number;
  readonly heard: string;
  /** The sentences of a typed turn's reply, as far as they have come. */
  readonly written?: readonly string[];
  /** Absent until the turn has ended. */
  readonly reply?: string;
  readonly failed?: boolean;
}

/** The words live only in this tab's memory. */
export const exchanges = signal<readonly Exchange[]>([]);

/** The id of the exchange that has yet to be read, which shows as a caption. */
export const passing = signal<number | undefined>(undefined);
/** What has been typed and not sent. It outlasts the closing of the conversation. */
export const draft = signal("");

let lastId = 0;

export function begin(heard: string): number {
  lastId += 1;
  exchanges.value = [...exchanges.value, { id: lastId, heard }].slice(-MAX_EXCHANGES);
  passing.value = lastId;
  return lastId;
}

export function amend(id: number, change: (old: Exchange) => Partial<Exchange>): void {
  exchanges.value = exchanges.value.map((old) => (old.id === id ? { ...old, ...change(old) } : old));
}

export function fail(id: number, reply: string): void {
  amend(id, () => ({ reply, failed: true }));
}

/** Removes an exchange that came to nothing. One that has a reply stays. */
export function withdraw(id: number): void {
  exchanges.value = exchanges.value.filter((old) => old.id !== id || old.reply !== undefined);
}

/** Something that Nova says unasked. A ring that repeats is shown once. */
export function announce(reply: string): void {
  const last = exchanges.value.at(-1);
  const id = last?.reply === reply && !last.heard ? last.id : begin("");
  amend(id, () => ({ reply }));
  passing.value = id;
}

export function conclude(id: number, { heard, reply, trace }: Turn): void {
  const unsaid: Partial<Record<Ending, string>> = {
    [Ending.SILENT]: "I didn't hear anything. Check that the microphone isn't muted, and try again.",
    [Ending.CANCELLED]: "Cancelled.",
  };
  const ending = trace?.ending ?? Ending.UNSPECIFIED;
  amend(id, (old) => ({
    heard: heard || old.heard,
    reply: reply || (unsaid[ending] ?? ""),
    failed: ending === Ending.FAILED,
  }));
}

/** Runs a typed turn in the selected zone. Resolves to false when nothing came of it. */
export async function say(text: string): Promise<boolean> {
  const id = begin(text);
  const message = create(StreamSayRequestSchema, { text, zone: selectedZone.value, requestId: newRequestId() });
  const written: string[] = [];
  let failure: unknown;
  try {
    for await (const json of stream("say/stream", toJson(StreamSayRequestSchema, message))) {
      const { kind } = decode(StreamSayResponseSchema, json);
      if (kind.case === "turn") {
        conclude(id, kind.value);
        return true;
      }
      if (kind.case === "sentence") written.push(kind.value);
      amend(id, () => ({ written: [...written] }));
    }
  } catch (error) {
    failure = error;
  }
  fail(id, written.length > 0 ? BROKE_OFF : explain(failure));
  return written.length > 0;
}

export function forgetConversation(): void {
  exchanges.value = [];
  draft.value = "";
}
