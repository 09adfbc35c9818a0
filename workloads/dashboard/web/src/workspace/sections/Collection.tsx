import { signal } from "@preact/signals";
import { CircleAlert, KeyRound } from "lucide-preact";
import type { ComponentChildren, ComponentType } from "preact";
import { label } from "../../house/words";
import { lazy } from "../../views/lazy";
import { href } from "../../views/route";
import { Editor } from "../form/Editor";
import { describeValue } from "../model/describe";
import {
  type Entry,
  entriesOf,
  entryOf,
  entryOrBlank,
  population,
  search,
  titleOf,
  zoneOf,
  zonesAround,
  zoneTree,
} from "../model/entries";
import { HOUSEHOLD, mannerOf } from "../model/kinds";
import { textOf } from "../model/spec";
import { devices } from "../model/store";
import { count } from "../model/wording";
import { Capped, Heading, type Option, SearchBox, Select } from "../parts";
import { addressOf, type Place, places } from "../places";
import { Add } from "./Add";
import { InUse, inUse } from "./InUse";
import { iconOf } from "./icons";
import { Members } from "./Members";
import { ChannelTrial, MonitorTrial } from "./Trial";

const Studio = lazy(async () => (await import("../studio/Studio")).Studio);

/** A list this short is quicker to read than to search. */
const SEARCH_FROM = 15;
const SOLE = new Map([
  ["Household", HOUSEHOLD],
  ["VoiceProfile", "default"],
]);

/** A manifest alone lets nobody in. */
const ADMISSION = new Map([
  ["Person", "Give them a way to sign in"],
  ["Panel", "Pair a screen as this panel"],
]);

const FILTERS = new Map<string, readonly [label: string, admits: (entry: Entry) => boolean]>([
  ["", ["All devices", () => true]],
  [":changed", ["Changed in Nova", (it) => Object.keys(it.spec).length > 0]],
  [":nowhere", ["In no zone", (it) => zoneOf(it) === ""]],
]);

/** By kind. They outlast a visit to one of the results. */
const queries = signal<Readonly<Record<string, string>>>({});
const filter = signal("");

/** The objects of one kind, beside the one that is being edited. */
export function Collection({ place, kind, name }: { place: Place; kind: string; name: string | undefined }) {
  const all = entriesOf(kind);
  const sole = SOLE.get(kind);
  const Form: ComponentType<{ entry: Entry; children?: ComponentChildren }> = kind === "VoiceProfile" ? Studio : Editor;
  if (sole && all.length <= 1) {
    const entry = all[0] ?? entryOrBlank(kind, sole);
    return (
      <div class="ws-page">
        <Heading title={place.title} blurb={place.blurb} />
        <Form entry={entry} />
        {kind === "VoiceProfile" && entry.resource?.version && <Add kind={kind} label="Add another profile" />}
      </div>
    );
  }
  const entry = name ? entryOf(kind, name) : undefined;
  const parent = places().find((it) => it.id === place.under);
  const { noun } = mannerOf(kind);
  return (
    <div class="ws-collection" data-open={!!name}>
      <div class="ws-page ws-index">
        <Heading title={place.title} back={parent}>
          {!["Device", "DeviceAdapter", "Webhook"].includes(kind) && <Add kind={kind} />}
        </Heading>
        {all.length > 0 ? <Index place={place} kind={kind} all={all} current={name} /> : <p class="empty">None yet.</p>}
      </div>
      <div class="ws-page ws-detail" key={name}>
        {name && (
          <Heading inner title={entry?.title ?? "Not here"} blurb={entry && summaryOf(entry)} back={parent ?? place} />
        )}
        {entry && <InUse entry={entry} />}
        {entry && (
          <Form entry={entry}>
            {kind === "Zone" && <Members zone={entry} />}
            {kind === "Channel" && entry.resource?.version && <ChannelTrial entry={entry} />}
            {kind === "Monitor" && entry.resource?.version && <MonitorTrial entry={entry} />}
            {ADMISSION.has(kind) && entry.resource && (
              <a class="ws-link" href={href("workspace", "access")}>
                <KeyRound /> {ADMISSION.get(kind)}
              </a>
            )}
          </Form>
        )}
        {name && !entry && <p class="empty">There is no such {noun}. It may have been removed.</p>}
        {!name && (
          <p class="ws-blank">
            <place.icon />
            {place.blurb}
          </p>
        )}
      </div>
    </div>
  );
}

function Index({
  place,
  kind,
  all,
  current,
}: {
  place: Place;
  kind: string;
  all: Entry[];
  current: string | undefined;
}) {
  const query = queries.value[kind] ?? "";
  const tree = zoneTree();
  const depths = new Map(kind === "Zone" && !query ? tree.map(({ entry, depth }) => [entry.name, depth]) : []);
  const admits = FILTERS.get(filter.value)?.[1] ?? ((it: Entry) => zonesAround(it).includes(filter.value));
  const among = kind === "Zone" ? tree.map((it) => it.entry) : kind === "Device" ? all.filter(admits) : all;
  const found = search(among, query);
  const filters: Option[] = [
    ...Array.from(FILTERS, ([value, [label]]): Option => [value, label]),
    ...tree.map(({ entry, depth }): Option => [entry.name, "\u2003".repeat(depth) + entry.title]),
  ];
  return (
    <>
      <div class="ws-filters">
        {(all.length >= SEARCH_FROM || query) && (
          <SearchBox
            label={`Search ${place.title.toLowerCase()}`}
            value={query}
            onInput={(text) => (queries.value = { ...queries.value, [kind]: text })}
          />
        )}
        {kind === "Device" && (
          <Select
            aria-label="Which devices"
            value={filter.value}
            options={filters}
            onChoose={(it) => (filter.value = it)}
          />
        )}
      </div>
      <Capped class="ws-list" items={found}>
        {(entry) => {
          const Icon = kind === "Device" && iconOf(devices.value.get(entry.name)?.kind ?? "");
          return (
            <li key={entry.name} style={{ "--depth": depths.get(entry.name) ?? 0 }}>
              <a href={addressOf(entry)} aria-current={entry.name === current ? "page" : undefined}>
                {Icon && <Icon />}
                <span>
                  <strong>{entry.title}</strong>
                  <small>{summaryOf(entry)}</small>
                </span>
                {entry.resource?.verdict?.ready === false && (
                  <CircleAlert class="ws-bad" role="img" aria-label="Not working" />
                )}
                {entry.draft && <i class="ws-dot" role="img" aria-label="Not saved" />}
              </a>
            </li>
          );
        }}
      </Capped>
      <p class="small ws-count" role="status">
        {found.length < all.length && (found.length === 0 ? "Nothing matches." : `${found.length} of ${all.length}`)}
      </p>
    </>
  );
}

function summaryOf(entry: Entry): string {
  const { kind, name, spec } = entry;
  if (kind === "Zone") return count(population.value.get(name) ?? 0, "device");
  const zone = zoneOf(entry);
  const parts = [
    zone && titleOf("Zone", zone),
    kind === "Device" && label(devices.value.get(name)?.kind ?? ""),
    spec.role && describeValue(kind, ["role"], spec.role),
    textOf(spec.description),
    inUse(entry) && "In use",
  ];
  return parts.filter(Boolean).join(" · ");
}
