import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { Kind, type Memory, Origin } from "../../gen/nova/memory/v1/memory_pb";
import { label } from "../../house/words";
import { entryOf } from "../model/entries";
import { devices } from "../model/store";

export function dateOf(at: Timestamp | undefined): string {
  return at ? timestampDate(at).toLocaleDateString(undefined, { dateStyle: "medium" }) : "";
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function titled(kind: string, name: string): string {
  return entryOf(kind, name)?.title ?? label(name);
}

export function headline({ kind, text, device }: Memory): string {
  if (kind === Kind.NAME) return `“${text}” means ${devices.value.get(device)?.name ?? "a device that has gone"}`;
  return kind === Kind.WARNING ? `“${text}”` : capitalised(text);
}

function source({ provenance }: Memory): string {
  const person = provenance?.person ? titled("Person", provenance.person) : "";
  switch (provenance?.origin) {
    case Origin.OUTSIDE:
      return `Read by the monitor ${provenance.source}`;
    case Origin.AGENT:
      return `From the agent ${provenance.source}`.trim();
    case Origin.ENTERED:
      return person ? `Added by ${person}` : "Added here";
    default:
      return person ? `Told by ${person}` : "Told to Nova";
  }
}

function scope({ kind, everywhere, zone }: Memory): string {
  if (kind !== Kind.NAME) return "";
  if (everywhere) return "In every room";
  return zone ? `In ${titled("Zone", zone)}` : "Where no room is known";
}

/** Whose it is, and where it came from. */
export function byline(memory: Memory): string {
  const { kind, person, times, detail, waiting, validFrom, expiresAt } = memory;
  const often = times > 1 ? `${times} times, last on ${dateOf(validFrom)}` : dateOf(validFrom);
  const parts =
    kind === Kind.GAP || kind === Kind.WARNING
      ? [detail, often]
      : [scope(memory), waiting ? `From someone unknown, and unused until you keep it` : source(memory), often];
  return [person && "Only you", ...parts, waiting && `goes on ${dateOf(expiresAt)}`].filter(Boolean).join(" · ");
}
