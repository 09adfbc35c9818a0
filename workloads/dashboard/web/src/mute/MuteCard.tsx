import type { JsonObject } from "@bufbuild/protobuf";
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { Mic, MicOff } from "lucide-preact";
import { useState } from "preact/hooks";
import { request } from "../api/http";
import { Right } from "../gen/nova/access/v1/access_pb";
import type { Mute } from "../gen/nova/mute/v1/mute_pb";
import { useAction } from "../identity/asking";
import { ensure, may, withinReach } from "../identity/rights";
import { Sheet } from "../views/parts";
import { doubts, headline, nameOf, outerMute } from "./words";

const LENGTHS: readonly (readonly [title: string, seconds: number])[] = [
  ["15 minutes", 900],
  ["1 hour", 3_600],
  ["3 hours", 10_800],
  ["8 hours", 28_800],
  ["24 hours", 86_400],
  ["Until an adult unmutes", Infinity],
];

interface Props {
  readonly zone: string;
  readonly mutes: ReadonlyMap<string, Mute>;
  /** Nova is not answering, so what the satellites last confirmed may not hold. */
  readonly stale: boolean;
  onChange(): void;
}

export function MuteCard({ zone, mutes, stale, onChange }: Props) {
  const [choosing, setChoosing] = useState(false);
  const { outcome, run } = useAction();
  const [name, mute, outer] = [nameOf(zone), mutes.get(zone), outerMute(zone, mutes)];
  const secondsLeft = mute ? (mute.until ? (timestampMs(mute.until) - Date.now()) / 1000 : Infinity) : 0;
  const lengths = LENGTHS.filter(([, seconds]) => seconds > secondsLeft || withinReach(Right.SENSITIVE));

  const post = (route: string, fields: JsonObject) => run(() => request(route, { zone, ...fields }).finally(onChange));

  async function end(fields: JsonObject): Promise<void> {
    if (await ensure(Right.SENSITIVE)) await post("mutes/end", fields);
  }

  function choose(seconds: number): Promise<void> {
    setChoosing(false);
    if (seconds < secondsLeft) return end({ after: `${seconds}s` });
    return post("mutes", seconds === Infinity ? {} : { duration: `${seconds}s` });
  }

  return (
    <article class="card mute" aria-label={name} data-muted={Boolean(mute ?? outer)}>
      <header>
        <span class="heading">
          <span class="badge">{mute || outer ? <MicOff /> : <Mic />}</span>
          <span class="titles">
            <h2 class="name">{name}</h2>
            <span class="small" role="status">
              {mute ? headline(mute, stale) : !outer && "Not muted"}
              {mute && outer && ". "}
              {outer && `Covered by the mute of ${outer.zone ? nameOf(outer.zone) : "the whole house"}`}
            </span>
          </span>
        </span>
      </header>
      {mute && !stale && (
        <ul class="small">
          {mute.closed.length > 0 && <li>Closed: {mute.closed.join(", ")}</li>}
          {doubts(mute).map((doubt) => (
            <li key={doubt} class="doubt">
              {doubt}
            </li>
          ))}
          {mute.by && <li>Set by {mute.by}</li>}
        </ul>
      )}
      <div class="choices">
        {may(Right.CONTROL) && lengths.length > 0 && (
          <button type="button" class="button" aria-haspopup="dialog" onClick={() => setChoosing(true)}>
            {mute ? "Change" : "Mute"}
          </button>
        )}
        {mute && withinReach(Right.SENSITIVE) && (
          <button type="button" class="button primary" onClick={() => end({})}>
            Unmute
          </button>
        )}
      </div>
      {outcome.failed && (
        <p class="notice" role="alert">
          {outcome.text}
        </p>
      )}
      {choosing && (
        <Sheet title={`${name}: mute for`} onClose={() => setChoosing(false)}>
          <div class="mute-lengths">
            {lengths.map(([title, seconds]) => (
              <button key={title} type="button" class="button" onClick={() => choose(seconds)}>
                {title}
              </button>
            ))}
          </div>
        </Sheet>
      )}
    </article>
  );
}
