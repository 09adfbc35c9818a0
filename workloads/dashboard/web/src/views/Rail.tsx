import { Ellipsis } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Zone } from "../gen/nova/house/v1/model_pb";
import { childrenOf, HOUSE, selectedZone, selectZone, summarise } from "../house/zones";
import { zoneIcon } from "./icons";
import { Menu } from "./Menu";

const times = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const days = new Intl.DateTimeFormat(undefined, { weekday: "long", day: "numeric", month: "long" });

/** The clock and the zones, which stay put while the controls beside them change. */
export function Rail() {
  const [menu, setMenu] = useState(false);
  return (
    <div class="rail">
      <header>
        <Clock />
        <button type="button" class="round quiet" aria-label="Menu" onClick={() => setMenu(true)}>
          <Ellipsis />
        </button>
      </header>
      <nav aria-label="Zones">
        <ZoneLink depth={0} />
        <ZoneLinks parent={HOUSE} depth={0} />
      </nav>
      {menu && <Menu onClose={() => setMenu(false)} />}
    </div>
  );
}

function Clock() {
  const [now, setNow] = useState(() => new Date());
  useEffect(() => {
    const timer = setTimeout(() => setNow(new Date()), 60_000 - (now.getTime() % 60_000));
    return () => clearTimeout(timer);
  }, [now]);
  return (
    <time class="clock" dateTime={now.toISOString()}>
      <strong>
        {times
          .formatToParts(now)
          .map(({ type, value }) => (type === "dayPeriod" ? <small key={type}>{value}</small> : value))}
      </strong>
      {days.format(now)}
    </time>
  );
}

function ZoneLinks({ parent, depth }: { parent: string; depth: number }) {
  return (
    <>
      {childrenOf(parent).flatMap((zone) => [
        <ZoneLink key={zone.id} zone={zone} depth={depth} />,
        <ZoneLinks key={`${zone.id}/`} parent={zone.id} depth={depth + 1} />,
      ])}
    </>
  );
}

function ZoneLink({ zone, depth }: { zone?: Zone; depth: number }) {
  const id = zone?.id ?? HOUSE;
  const current = selectedZone.value === id;
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (current) button.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [current]);
  const Icon = zoneIcon(zone);
  return (
    <button
      type="button"
      ref={button}
      aria-current={current ? "page" : undefined}
      data-lit={summarise(id).lit > 0}
      style={{ "--depth": Math.min(depth, 3) }}
      onClick={() => selectZone(id)}
    >
      <Icon />
      <span>{zone?.name ?? "Whole house"}</span>
    </button>
  );
}
