import { Hand, SunMoon } from "lucide-preact";
import type { Lamp } from "../gen/nova/routine/v1/routine_pb";
import { zones } from "../house/store";
import { describeLamp } from "./words";

const together = new Intl.ListFormat("en");

/** The lamps that are on, in the zones whose lamps follow the day. */
export function Lamps({ lamps, zoneIds }: { lamps: readonly Lamp[]; zoneIds: readonly string[] }) {
  const where = together.format(zoneIds.map((id) => zones.value.get(id)?.name ?? id));
  return (
    <section class="day-lamps" aria-label="Lamps that follow the day">
      <h2>Lamps that follow the day</h2>
      <p class="small">
        In {where}. {lamps.length === 0 && "None is on."}
      </p>
      <ul class="grid readings">
        {lamps.map((lamp) => (
          <li key={lamp.device} class="reading">
            {lamp.yielded ? <Hand /> : <SunMoon />}
            <span class="titles">
              <strong>{lamp.name}</strong>
              {describeLamp(lamp)}
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}
