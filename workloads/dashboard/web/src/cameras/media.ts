import { Refusal } from "../api/http";

/** Fetches a still or a segment. An error from Nova becomes a Refusal. */
export async function fetchMedia(route: string, query: Record<string, string>, signal: AbortSignal): Promise<Response> {
  const response = await fetch(`api/v1/cameras/${route}?${new URLSearchParams(query)}`, {
    signal: AbortSignal.any([signal, AbortSignal.timeout(20_000)]),
  });
  if (response.ok) return response;
  const { message }: { message: string } = await response.json();
  throw new Refusal(message, response.status);
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
