import "./mute.css";
import { usePolled } from "../api/polled";
import { ListMutesResponseSchema } from "../gen/nova/mute/v1/mute_pb";
import { screens } from "../house/screens";
import { zones } from "../house/store";
import { HOUSE, selectedZone } from "../house/zones";
import { MuteCard } from "./MuteCard";

const POLL_MS = 2_000;

/** The house, the zone on show, and then each other zone in the order of the tiles. */
export function Microphones() {
  const { value, problem, refresh } = usePolled(ListMutesResponseSchema, "mutes", POLL_MS);
  const mutes = new Map(value?.mutes.map((mute) => [mute.zone, mute]));
  // A zone that was deleted while muted still holds its satellites.
  const places = new Set([HOUSE, selectedZone.value, ...screens.value.keys(), ...zones.value.keys(), ...mutes.keys()]);
  return (
    <>
      <header class="zone-header">
        <div class="titles">
          <h1>Microphones</h1>
          <span class="report">Anyone can mute. Only an adult can unmute early.</span>
        </div>
      </header>
      {problem && (
        <p class="notice" role="alert">
          {problem}
        </p>
      )}
      <div class="grid mutes">
        {value &&
          [...places].map((zone) => (
            <MuteCard key={zone} zone={zone} mutes={mutes} stale={problem !== ""} onChange={refresh} />
          ))}
      </div>
    </>
  );
}
