import { useId, useState } from "preact/hooks";
import { Sheet } from "../../views/parts";
import { isLocked } from "../form/Row";
import { objectOptions } from "../form/simple";
import { edit } from "../model/drafts";
import { type Entry, entriesOf, search, titleOf, zoneOf } from "../model/entries";
import { textOf } from "../model/spec";
import { Capped, SearchBox } from "../parts";

const PAGE = 12;

/** A zone's own devices, to tick in and out. Each tick is an edit to the device, which is where membership lives. */
export function Members({ zone }: { zone: Entry }) {
  const id = useId();
  const [query, setQuery] = useState("");
  const [leaving, setLeaving] = useState<Entry | undefined>(undefined);
  const all = entriesOf("Device");
  // By the saved zone, so that a tick does not move the row from under the finger.
  const savedZone = (it: Entry) => textOf(it.resource?.spec?.zone || it.inherited?.zone);
  const rank = (it: Entry) => (savedZone(it) === zone.name ? 0 : savedZone(it) === "" ? 1 : 2);
  const found = search(all, query).toSorted((a, b) => rank(a) - rank(b));
  const inside = all.filter((it) => savedZone(it) === zone.name).length;
  const move = (device: Entry, to: string) =>
    edit(device, ["zone"], to && to !== device.inherited?.zone ? to : undefined);
  const toggle = (device: Entry) => {
    if (zoneOf(device) !== zone.name) move(device, zone.name);
    else if (savedZone(device) !== zone.name) move(device, savedZone(device));
    // With no zone of its own it would only fall back to this one.
    else if (device.inherited?.zone === zone.name) setLeaving(device);
    else move(device, "");
  };
  return (
    <section class="ws-card ws-members" aria-labelledby={id}>
      <div class="ws-row">
        <div class="ws-label">
          <strong id={id}>Devices in this zone</strong>
          <p class="small">Tick a device to move it here. Home Assistant's own areas stay as they are.</p>
        </div>
        <SearchBox label="Find a device" value={query} onInput={setQuery} />
        <Capped class="ws-ticks" items={found} page={Math.min(60, Math.max(PAGE, inside + 4))}>
          {(device) => {
            const at = zoneOf(device);
            const hold = device.resource?.holds.find((it) => it.field === "spec" || it.field === "spec.zone");
            const notes = [
              at !== zone.name && (at ? titleOf("Zone", at) : "No zone"),
              hold && `Managed by ${hold.manager}`,
            ];
            return (
              <li key={device.name}>
                <label>
                  <input
                    type="checkbox"
                    checked={at === zone.name}
                    disabled={isLocked(device, ["zone"])}
                    onChange={() => toggle(device)}
                  />
                  <span>
                    {device.title} <small>{notes.filter(Boolean).join(" · ")}</small>
                  </span>
                </label>
              </li>
            );
          }}
        </Capped>
        {found.length === 0 && <p class="small">Nothing matches.</p>}
      </div>
      {leaving && (
        <Sheet title={`Where is ${leaving.title}?`} onClose={() => setLeaving(undefined)}>
          <p class="small">Home Assistant puts it in {zone.title}, so it needs another zone to go to.</p>
          <Capped class="ws-list" items={objectOptions("Zone", leaving).filter(([name]) => name !== zone.name)}>
            {([name, title]) => (
              <li key={name}>
                <button
                  type="button"
                  onClick={() => {
                    move(leaving, name);
                    setLeaving(undefined);
                  }}
                >
                  {title}
                </button>
              </li>
            )}
          </Capped>
        </Sheet>
      )}
    </section>
  );
}
