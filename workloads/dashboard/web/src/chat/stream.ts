import type { JsonValue } from "@bufbuild/protobuf";
import { Refusal, session } from "../api/http";

/** Longer than the gate takes to send and verify, or a language model to write a sentence. */
const SILENCE_MS = 30_000;

/** A streaming route answers with one of these on each line. A refusal before it starts is a bare status. */
interface Line {
  readonly result?: JsonValue;
  readonly error?: { message: string };
  readonly message?: string;
}

/** Posts a request, and yields each message of its answer as it comes. It never retries. */
export async function* stream(route: string, body: JsonValue): AsyncGenerator<JsonValue> {
  const given = new AbortController();
  let timer = setTimeout(() => given.abort(), SILENCE_MS);
  try {
    const response = await fetch(`api/v1/${route}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: given.signal,
    });
    if (response.status === 401) session.value = "signed-out";
    for await (const text of lines(response)) {
      clearTimeout(timer);
      timer = setTimeout(() => given.abort(), SILENCE_MS);
      const { result, error, message }: Line = JSON.parse(text);
      if (result === undefined) throw new Refusal(error?.message ?? message ?? "", response.status);
      yield result;
    }
  } finally {
    clearTimeout(timer);
    given.abort();
  }
}

async function* lines({ body }: Response): AsyncGenerator<string> {
  const reader = body?.getReader();
  const decoder = new TextDecoder();
  let rest = "";
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    const whole = (rest + decoder.decode(read.value, { stream: true })).split("\n");
    rest = whole.pop() ?? "";
    yield* whole;
  }
  if (rest) yield rest;
}
