import "./activity.css";
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { CircleAlert, Eye, Keyboard, type LucideIcon, Mic, Pointer, Terminal, Timer } from "lucide-preact";
import { Fragment } from "preact";
import { useEffect } from "preact/hooks";
import { Right } from "../gen/nova/access/v1/access_pb";
import type { Change, Entry } from "../gen/nova/activity/v1/activity_pb";
import { Channel, Verdict } from "../gen/nova/house/v1/house_pb";
import { devices } from "../house/store";
import { ensure, may, withinReach } from "../identity/rights";
import { href, route } from "../views/route";
import { days, times } from "../views/time";
import { Timeline } from "./Timeline";
import { useActivity } from "./useActivity";

const MARKS: Partial<Record<Channel, LucideIcon>> = {
  [Channel.VOICE]: Mic,
  [Channel.CHAT]: Keyboard,
  [Channel.PANEL]: Pointer,
  [Channel.CLI]: Terminal,
  [Channel.AGENT]: Terminal,
  [Channel.SCHEDULE]: Timer,
};

const REMARKS: Partial<Record<Verdict, string>> = {
  [Verdict.VERIFIED]: "",
  [Verdict.ALREADY]: "already so",
  [Verdict.MOVING]: "was on its way",
  [Verdict.UNREACHABLE]: "unreachable",
  [Verdict.REFUSED]: "refused",
  [Verdict.NEEDS_APPROVAL]: "needed approval",
};

const GOOD = [Verdict.VERIFIED, Verdict.ALREADY, Verdict.MOVING];
/** Devices named before the rest are folded away. */
const MAX_NAMED = 3;

export function Activity() {
  const device = route.value[1] ?? "";
  useEffect(() => void ensure(Right.ACTIVITY), []);
  return (
    <>
      <header class="zone-header">
        <div class="titles">
          <h1>Activity</h1>
          <span class="report">
            {device ? (devices.peek().get(device)?.name ?? device) : "Who or what changed each thing"}
          </span>
        </div>
        {device && (
          <div class="presets">
            <a class="button" href={href("activity")}>
              Show everything
            </a>
          </div>
        )}
      </header>
      {may(Right.ACTIVITY) ? <Entries key={device} device={device} /> : <Locked />}
    </>
  );
}

function Locked() {
  if (!withinReach(Right.ACTIVITY)) return <p class="empty">Only an adult may see this.</p>;
  return (
    <button type="button" class="button" onClick={() => ensure(Right.ACTIVITY)}>
      Enter an adult's PIN
    </button>
  );
}

function Entries({ device }: { device: string }) {
  const { entries, next, problem, older } = useActivity(device);
  const dayOf = (entry: Entry | undefined) => entry?.at && days.value.format(timestampMs(entry.at));
  return (
    <div class="activity">
      {problem && (
        <p class="notice" role="alert">
          <CircleAlert /> {problem}
        </p>
      )}
      {entries?.map((entry, index) => (
        <Fragment key={entry.id}>
          {dayOf(entry) !== dayOf(entries[index - 1]) && <h2 class="section">{dayOf(entry)}</h2>}
          <Row entry={entry} />
        </Fragment>
      ))}
      {entries?.length === 0 && !next && <p class="empty">Nothing has happened yet.</p>}
      {next && (
        <button type="button" class="button" onClick={older}>
          Show earlier
        </button>
      )}
    </div>
  );
}

function Row({ entry: { at, by, channel, changes, turn } }: { entry: Entry }) {
  const Mark = MARKS[channel] ?? Eye;
  // What went wrong is never among what is folded away.
  const byDevice = [...Map.groupBy(changes, (change) => change.device).values()].sort(
    (a, b) => Number(b.some(failed)) - Number(a.some(failed)),
  );
  const lines = byDevice.map((own) => <Line key={own[0]?.device} changes={own} />);
  return (
    <article class="happening">
      <span class="badge">
        <Mark />
      </span>
      <div>
        {turn?.heard && <q>{turn.heard}</q>}
        {lines.slice(0, MAX_NAMED)}
        {lines.length > MAX_NAMED && (
          <details>
            <summary>{lines.length - MAX_NAMED} more</summary>
            {lines.slice(MAX_NAMED)}
          </details>
        )}
        {changes.length === 0 && <p>{turn?.reply || "Nova was spoken to, and changed nothing."}</p>}
        <p class="small">{by}</p>
        {turn && <Timeline turn={turn} />}
      </div>
      {at && <time class="small">{times.value.format(timestampMs(at))}</time>}
    </article>
  );
}

function failed(change: Change): boolean {
  return !GOOD.includes(change.verdict);
}

function Line({ changes }: { changes: readonly Change[] }) {
  const worst = changes.find(failed) ?? changes.find((it) => it.verdict !== Verdict.ALREADY) ?? changes[0];
  if (!worst) return null;
  const remark = [REMARKS[worst.verdict] ?? "not confirmed", worst.reason].filter(Boolean).join(": ");
  return (
    <p>
      <strong>{worst.deviceName}</strong> {changes.map((change) => change.what).join(", ")}{" "}
      {remark && <em data-failed={failed(worst)}>{remark}</em>}
    </p>
  );
}
