import { Pencil } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { usePolled } from "../api/polled";
import { Right } from "../gen/nova/access/v1/access_pb";
import { ListRoutinesResponseSchema } from "../gen/nova/routine/v1/routine_pb";
import { withinReach } from "../identity/rights";
import { href } from "../views/route";
import { Lamps } from "./Lamps";
import { RoutineCard } from "./RoutineCard";
import { underWay } from "./words";
import "./routines.css";

const IDLE_POLL_MS = 3_000;
const RUNNING_POLL_MS = 1_000;

export function Routines() {
  const [watching, setWatching] = useState(false);
  const everyMs = watching ? RUNNING_POLL_MS : IDLE_POLL_MS;
  const { value, problem, refresh } = usePolled(ListRoutinesResponseSchema, "routines", everyMs);
  useEffect(() => setWatching(!!value?.routines.some((it) => underWay(it.lastRun))), [value]);

  return (
    <>
      <header class="zone-header">
        <div class="titles">
          <h1>Routines</h1>
        </div>
        {withinReach(Right.CONFIGURE) && (
          <a class="button" href={href("workspace", "routines")}>
            <Pencil /> {value?.routines.length === 0 ? "Add one" : "Edit"}
          </a>
        )}
      </header>
      {problem && (
        <p class="notice" role="alert">
          {problem}
        </p>
      )}
      {value?.routines.length === 0 && (
        <p class="empty">
          There are no routines yet. One can close the blinds at sunset, or lock up when you say “good night”.
        </p>
      )}
      <div class="grid routines">
        {value?.routines.map((routine) => (
          <RoutineCard key={routine.name} routine={routine} onChange={refresh} />
        ))}
      </div>
      {value && value.lightingZones.length > 0 && <Lamps lamps={value.lamps} zoneIds={value.lightingZones} />}
    </>
  );
}
