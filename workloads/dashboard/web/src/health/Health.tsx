import "./health.css";
import * as icons from "lucide-preact";
import { usePolled } from "../api/polled";
import { type Check, GetHealthResponseSchema, Level, Part } from "../gen/nova/health/v1/health_pb";
import { useOwnLink } from "./useOwnLink";

const EVERY_MS = 5_000;
/** A bar past this share is drawn as nearly full. */
const NEARLY_FULL = 0.9;

const MARKS: Record<Part, icons.LucideIcon> = {
  [Part.UNSPECIFIED]: icons.MonitorSmartphone,
  [Part.HOME_ASSISTANT]: icons.HouseWifi,
  [Part.NETWORK]: icons.Globe,
  [Part.SATELLITE]: icons.Mic,
  [Part.ENGINE]: icons.AudioLines,
  [Part.HOST]: icons.Server,
};

const LEVELS: Record<Level, string> = {
  [Level.UNSPECIFIED]: "Unknown",
  [Level.WELL]: "OK",
  [Level.UNKNOWN]: "Unknown",
  [Level.STRAINED]: "Strained",
  [Level.DOWN]: "Down",
};

export function Health() {
  const { value, problem } = usePolled(GetHealthResponseSchema, "health", EVERY_MS);
  const own = useOwnLink(EVERY_MS);
  // What Nova last said of a part says nothing of it now.
  const parts = problem ? [] : (value?.checks ?? []);
  const checks = [...parts, ...(own ? [own] : [])].sort((a, b) => b.level - a.level);
  return (
    <>
      <header class="zone-header">
        <div class="titles">
          <h1>Health</h1>
          <span class="report" role="status">
            {problem || (value && verdict(checks))}
          </span>
        </div>
      </header>
      <div class="grid checks">
        {checks.map((check) => (
          <Report key={`${check.part} ${check.name}`} check={check} />
        ))}
      </div>
      {parts.length > 0 && !parts.some(({ part }) => part === Part.NETWORK) && (
        <p class="small">
          To see the internet here, add Ping, Speedtest or your router to Home Assistant. Nova itself tests nothing
          outside the house.
        </p>
      )}
    </>
  );
}

function verdict(checks: readonly Check[]): string {
  const unwell = checks.filter(({ level }) => level !== Level.WELL).length;
  return ["Everything is working", "One thing needs a look"][unwell] ?? `${unwell} things need a look`;
}

function Report({ check: { part, name, level, summary, figures } }: { check: Check }) {
  const Mark = MARKS[part] ?? icons.Gauge;
  return (
    <article class="card checkup" aria-label={name} data-level={LEVELS[level]}>
      <header>
        <Mark />
        <h2>{name}</h2>
        <span class="checkup-level">{LEVELS[level]}</span>
      </header>
      <p>{summary}</p>
      {figures.length > 0 && (
        <dl>
          {figures.map(({ label, text, share }, i) => (
            <div key={`${i} ${label}`}>
              <dt class="small">{label}</dt>
              <dd>{text}</dd>
              {share !== undefined && (
                <dd class="checkup-bar" aria-hidden data-full={share > NEARLY_FULL} style={{ "--share": share }} />
              )}
            </div>
          ))}
        </dl>
      )}
    </article>
  );
}
