import type { Entry } from "../model/entries";
import type { Spec } from "../model/spec";

/** The fields of an object's status, as Nova last judged it. */
export function statusOf(entry: Entry | undefined): Spec {
  const json = entry?.resource?.verdict?.statusJson;
  return json?.length ? JSON.parse(new TextDecoder().decode(json)) : {};
}
