import { House, Minus, Pause, Play, Plus } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { sentence } from "../api/http";
import { usePolled } from "../api/polled";
import {
  type GetMapResponse,
  GetMapResponseSchema,
  ListRadarFramesResponseSchema,
  type Tile,
  type View,
} from "../gen/nova/weather/v1/weather_pb";
import { times, useNow } from "../views/time";

const EVERY_MS = 60_000;
const FRAME_MS = 700;

export function Radar() {
  const { value } = usePolled(GetMapResponseSchema, "weather/map", EVERY_MS);
  if (!value) return null;
  return (
    <section class="card radar" aria-label="Map">
      {value.views.length > 0 ? (
        <Chart map={value} />
      ) : value.problem ? (
        <p>{sentence(value.problem)}</p>
      ) : (
        <>
          <strong>The map and rain radar are off</strong>
          <p class="small">
            They come from OpenStreetMap and RainViewer, so requests would leave the house and reveal roughly where you
            live. An adult can turn them on in the workspace, in the household's weather settings.
          </p>
        </>
      )}
    </section>
  );
}

function Chart({ map }: { map: GetMapResponse }) {
  const [step, setStep] = useState(1);
  const view = map.views[Math.min(step, map.views.length - 1)];
  if (!view) return null;
  const sources = [map.map, map.radar].flatMap((source) => source ?? []);
  const hosts = [...new Set(sources.map(({ host }) => host))];
  const credits = [...new Set(sources.map(({ credit }) => credit))];
  return (
    <>
      <div class="radar-stack">
        <div class="radar-ground">
          <Layer key={view.zoom} tiles={view.map} frame={0n} shown />
        </div>
        {map.radar && <Rain view={view} />}
        <div class="radar-marks">
          <span class="radar-house" role="img" aria-label="The house">
            <House />
          </span>
          <span class="radar-label radar-scale">{Math.round(2 * view.tileKilometers)} km across</span>
          <span class="radar-label radar-credit">{credits.join(" · ")}</span>
          <div class="radar-zoom">
            <button
              type="button"
              class="round"
              aria-label="Zoom in"
              disabled={step >= map.views.length - 1}
              onClick={() => setStep(step + 1)}
            >
              <Plus />
            </button>
            <button
              type="button"
              class="round"
              aria-label="Zoom out"
              disabled={!step}
              onClick={() => setStep(step - 1)}
            >
              <Minus />
            </button>
          </div>
        </div>
      </div>
      <p class="small radar-note">
        This leaves the house: Nova fetches it from {hosts.join(" and ")}, revealing your internet address and roughly
        where you live.
      </p>
    </>
  );
}

/** Shows the newest picture, and loads the earlier ones only when someone wants them. */
function Rain({ view }: { view: View }) {
  const { value, problem } = usePolled(ListRadarFramesResponseSchema, "weather/radar", EVERY_MS);
  const frames = value?.frames ?? [];
  const [back, setBack] = useState(0);
  const [playing, setPlaying] = useState(false);
  useEffect(() => {
    if (!playing) return;
    const timer = setTimeout(() => setBack((back || frames.length) - 1), back ? FRAME_MS : 2 * FRAME_MS);
    return () => clearTimeout(timer);
  }, [playing, back, frames.length]);
  const index = Math.max(0, frames.length - 1 - back);
  const frame = frames[index];
  if (frame === undefined) return <p class="radar-trouble">{problem && `No radar. ${problem}`}</p>;
  const taken = times.value.format(Number(frame) * 1000);
  return (
    <>
      <div class="radar-rain">
        {(playing || back ? frames : [frame]).map((each) => (
          <Layer key={String(each)} tiles={view.radar} frame={each} shown={each === frame} />
        ))}
      </div>
      <div class="radar-time">
        <button
          type="button"
          class="round"
          aria-label={playing ? "Pause" : "Play the last hour"}
          onClick={() => {
            setPlaying(!playing);
            setBack(playing ? back : frames.length - 1);
          }}
        >
          {playing ? <Pause /> : <Play />}
        </button>
        <input
          type="range"
          aria-label="Radar time"
          aria-valuetext={taken}
          max={frames.length - 1}
          value={index}
          onInput={(event) => {
            setPlaying(false);
            setBack(frames.length - 1 - event.currentTarget.valueAsNumber);
          }}
        />
        <span>{taken}</span>
      </div>
      {(problem || value?.stale) && <p class="radar-trouble">The radar is out of date. {problem}</p>}
    </>
  );
}

/** A missing tile is said, since it would look like dry weather, and is asked for again a minute later. */
function Layer({ tiles, frame, shown }: { tiles: readonly Tile[]; frame: bigint; shown: boolean }) {
  const minute = Math.floor(useNow(EVERY_MS) / EVERY_MS);
  const [failedIn, setFailedIn] = useState<Record<string, number>>({});
  const sources = tiles.map(({ zoom, x, y }) => `api/v1/weather/tile?frame=${frame}&zoom=${zoom}&x=${x}&y=${y}`);
  return (
    <div class="radar-layer" hidden={!shown}>
      {tiles.map(({ left, top, size }, i) => {
        const source = sources[i] ?? "";
        return (
          failedIn[source] !== minute && (
            <img
              key={source}
              src={source}
              alt=""
              draggable={false}
              style={{ "--left": left, "--top": top, "--size": size }}
              onError={() => setFailedIn((last) => ({ ...last, [source]: minute }))}
            />
          )
        );
      })}
      {sources.some((source) => failedIn[source] === minute) && (
        <span class="radar-label radar-gap">Some of the {frame ? "radar" : "map"} can't be fetched</span>
      )}
    </div>
  );
}
