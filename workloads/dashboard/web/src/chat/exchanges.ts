import { create, toJson } from "@bufbuild/protobuf";
import { signal } from "@preact/signals";
import { decode, explain, newRequestId, request } from "../api/http";
import { type Action, ActionSchema, Verdict } from "../gen/nova/house/v1/house_pb";
import { Ending, SayRequestSchema, SayResponseSchema, type Turn } from "../gen/nova/turn/v1/turn_pb";
import { execute, PENDING, type Result } from "../house/execute";
import { describeAction } from "../house/words";
import { selectedZone } from "../house/zones";

const MAX_EXCHANGES = 30;
/** An offer left on a wall must not be taken up an hour later. */
const OFFER_MS = 60_000;

/** A sensitive action that words asked for, and that a tap may now send. */
export interface Offer {
  readonly label: string;
  readonly action: Action;
  readonly turnId: string;
  readonly result?: Result;
}

export interface Exchange {
  readonly id: number;
  readonly heard: string;
  /** Absent until the turn has ended. */
  readonly reply?: string;
  readonly failed?: boolean;
  readonly offers?: readonly Offer[];
}

/** The words live only in this tab's memory. */
export const exchanges = signal<readonly Exchange[]>([]);

let lastId = 0;

export function begin(heard: string): number {
  lastId += 1;
  exchanges.value = [...exchanges.value, { id: lastId, heard }].slice(-MAX_EXCHANGES);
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
  amend(last?.reply === reply && !last.heard ? last.id : begin(""), () => ({ reply }));
}

export function conclude(id: number, { heard, reply, trace }: Turn): void {
  const offers = (trace?.outcomes ?? [])
    .filter((outcome) => outcome.verdict === Verdict.NEEDS_APPROVAL)
    .map(({ device, deviceName, capability, wanted }) => ({
      label: describeAction(deviceName, capability, wanted),
      action: create(ActionSchema, { target: { case: "device", value: device }, capability, value: wanted }),
      turnId: trace?.id ?? "",
    }));
  const unsaid: Partial<Record<Ending, string>> = {
    [Ending.SILENT]: "I didn't hear anything. Check that the microphone isn't muted, and try again.",
    [Ending.CANCELLED]: "Cancelled.",
  };
  const ending = trace?.ending ?? Ending.UNSPECIFIED;
  amend(id, (old) => ({
    heard: heard || old.heard,
    reply: reply || (unsaid[ending] ?? ""),
    failed: ending === Ending.FAILED,
    offers,
  }));
  if (offers.length > 0) setTimeout(withdrawOffers, OFFER_MS, id);
}

function withdrawOffers(id: number): void {
  amend(id, (old) => ({ offers: old.offers?.filter((offer) => offer.result) }));
}

/** Runs a typed turn in the selected zone. Resolves to false when it did not run. */
export async function say(text: string): Promise<boolean> {
  const id = begin(text);
  const message = create(SayRequestSchema, { text, zone: selectedZone.value, requestId: newRequestId() });
  try {
    const { turn } = decode(SayResponseSchema, await request("say", toJson(SayRequestSchema, message)));
    if (turn) conclude(id, turn);
    return true;
  } catch (error) {
    fail(id, explain(error));
    return false;
  }
}

export async function accept(id: number, { action, turnId }: Offer): Promise<void> {
  const report = (result: Result) =>
    amend(id, (old) => ({
      offers: old.offers?.map((offer) => (offer.action === action ? { ...offer, result } : offer)),
    }));
  report(PENDING);
  report(await execute(action, turnId));
}

export function forgetConversation(): void {
  exchanges.value = [];
}
