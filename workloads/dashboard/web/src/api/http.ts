import { type DescMessage, fromJson, type JsonValue, type MessageShape } from "@bufbuild/protobuf";
import { signal } from "@preact/signals";

/** Any answer that refuses the session signs the page out. */
export const session = signal<"unknown" | "signed-in" | "signed-out">("unknown");

/** gRPC's code for a session that has ended. */
export const UNAUTHENTICATED = 16;

export const UNREACHABLE = "Nova can't be reached. Check this device's network, and that Nova is running.";

/** Longer than the gate takes to send and verify. */
const TIMEOUT_MS = 30_000;

/** An answer from Nova that is an error. Any other failure leaves it unknown what Nova did. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** Sends a GET, or a POST when there is a body. It never retries. */
export async function request(route: string, body?: JsonValue): Promise<JsonValue> {
  const response = await fetchRoute(route, {
    signal: AbortSignal.timeout(TIMEOUT_MS),
    ...(body === undefined ? {} : posting(body)),
  });
  return response.status === 204 ? null : response.json();
}

export function posting(body: JsonValue): RequestInit {
  return { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
}

/** For what is not JSON, or may take longer. It throws a refusal. */
export async function fetchRoute(route: string, options: RequestInit): Promise<Response> {
  const response = await fetch(`api/v1/${route}`, options);
  if (response.ok) return response;
  if (response.status === 401 && route !== "login") session.value = "signed-out";
  const { message }: { message: string } = await response.json();
  throw new Refusal(message, response.status);
}

/** A page left open through an upgrade meets fields that it does not know. */
export function decode<Schema extends DescMessage>(schema: Schema, json: JsonValue): MessageShape<Schema> {
  return fromJson(schema, json, { ignoreUnknownFields: true });
}

export function explain(error: unknown, unanswered: string = UNREACHABLE): string {
  return error instanceof Refusal ? sentence(error.message) : unanswered;
}

export function sentence(clause: string): string {
  return clause.charAt(0).toUpperCase() + clause.slice(1) + (/[.!?]$/.test(clause) ? "" : ".");
}

/** Not crypto.randomUUID, which a page served over plain HTTP lacks. */
export function newRequestId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(16).padStart(8, "0")).join("");
}
