import { Lightbulb, LightbulbOff } from "lucide-preact";
import { isSettable } from "../controls/Control";
import type { Device, Zone } from "../gen/nova/house/v1/model_pb";
import { staleness, status, zones } from "../house/store";
import { setLights, touchOn, zoneSubject } from "../house/touches";
import { byName } from "../house/words";
import { childrenOf, devicesIn, HOUSE, selectZone, summarise } from "../house/zones";
import { DeviceCard, ReadingTile, rowsOf } from "./DeviceCard";
import { zoneIcon } from "./icons";
import { Report } from "./parts";

/** Never by state, so that nothing moves under a finger. Cards of one height sit together. */
function inOrder(a: Device, b: Device): number {
  const lamp = (device: Device) => Number(device.kind === "light");
  return rowsOf(b) - rowsOf(a) || lamp(b) - lamp(a) || a.kind.localeCompare(b.kind) || byName(a, b);
}

export function ZoneView({ id }: { id: string }) {
  const summary = summarise(id);
  const own = devicesIn(id).sort(inOrder);
  const controllable = own.filter((device) => device.capabilities.some(isSettable));
  const readings = own.filter((device) => !device.capabilities.some(isSettable));
  const inner = childrenOf(id);
  return (
    <>
      <header class="zone-header">
        <div class="titles">
          <h1>{zones.value.get(id)?.name ?? (status.value?.householdName || "Home")}</h1>
          <Report result={touchOn(zoneSubject(id))}>{summary.text}</Report>
        </div>
        {summary.lights > 0 && (
          <fieldset class="segments" aria-label="All lights here" disabled={staleness.value !== ""}>
            <button type="button" aria-label="Lights on" onClick={() => setLights(id, true)}>
              <Lightbulb /> On
            </button>
            <button type="button" aria-label="Lights off" onClick={() => setLights(id, false)}>
              <LightbulbOff /> Off
            </button>
          </fieldset>
        )}
      </header>
      <ZoneTiles parent={id} />
      {inner.length > 0 && own.length > 0 && <h2 class="section">{id === HOUSE ? "Around the house" : "Also here"}</h2>}
      <div class="grid readings">
        {readings.map((device) => (
          <ReadingTile key={device.id} device={device} />
        ))}
      </div>
      <div class="grid">
        {controllable.map((device) => (
          <DeviceCard key={device.id} device={device} />
        ))}
      </div>
      {inner.length + own.length === 0 && (
        <p class="empty">Nothing is here yet. Give a device this area in Home Assistant, and it appears by itself.</p>
      )}
    </>
  );
}

/** The rooms of a zone, under a heading for each floor. */
function ZoneTiles({ parent }: { parent: string }) {
  const floors = childrenOf(parent).filter((zone) => childrenOf(zone.id).length > 0);
  const rooms = childrenOf(parent).filter((zone) => !floors.includes(zone));
  const tiles = (inside: readonly Zone[]) => (
    <div class="grid">
      {inside.map((zone) => (
        <ZoneTile key={zone.id} zone={zone} />
      ))}
    </div>
  );
  return (
    <>
      {floors.map((floor) => (
        <section key={floor.id}>
          <h2 class="section">{floor.name}</h2>
          {tiles(childrenOf(floor.id))}
        </section>
      ))}
      {floors.length > 0 && rooms.length > 0 && <h2 class="section">Elsewhere</h2>}
      {tiles(rooms)}
    </>
  );
}

function ZoneTile({ zone }: { zone: Zone }) {
  const { lights, lit, text } = summarise(zone.id);
  const Icon = zoneIcon(zone);
  return (
    <article class="card zone" aria-label={zone.name} data-kind="light" data-on={lit > 0}>
      <header>
        <button type="button" class="heading" onClick={() => selectZone(zone.id)}>
          <span class="badge">
            <Icon />
          </span>
          <span class="titles">
            <span class="name">{zone.name}</span>
            <Report result={touchOn(zoneSubject(zone.id))}>{text}</Report>
          </span>
        </button>
        {lights > 0 && (
          <button
            type="button"
            class="round"
            aria-label={`Turn ${lit > 0 ? "off" : "on"} the lights in ${zone.name}`}
            disabled={staleness.value !== ""}
            onClick={() => setLights(zone.id, lit === 0)}
          >
            {lit > 0 ? <Lightbulb /> : <LightbulbOff />}
          </button>
        )}
      </header>
    </article>
  );
}
