import { timestampMs } from "@bufbuild/protobuf/wkt";
import { CircleAlert, History, Pause, Play, RotateCcw, RotateCw } from "lucide-preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { explain, request } from "../api/http";
import { usePolled } from "../api/polled";
import { Right } from "../gen/nova/access/v1/access_pb";
import { type Camera, GetTimelineResponseSchema, State } from "../gen/nova/camera/v1/camera_pb";
import { ensure, may, withinReach } from "../identity/rights";
import { Player } from "./player";
import { Blank, Still } from "./Still";
import { STEP_MS, type Stretch, Timeline } from "./Timeline";
import { moment, trouble } from "./words";

/** Lets a finger or a held key come to rest before footage is fetched. */
const SETTLE_MS = 80;

/** One camera, live or at an earlier moment. */
export function Viewer({ camera, onChange }: { camera: Camera; onChange(): void }) {
  const video = useRef<HTMLVideoElement>(null);
  const player = useMemo(() => new Player(camera.id), [camera.id]);
  const [sought, setSought] = useState<{ at: number }>();
  const [paused, setPaused] = useState(false);
  // When a PIN runs out, the recording goes with it.
  const from = may(Right.ACTIVITY) ? sought : undefined;
  const stills = !from && (!camera.video || player.unplayable.value);
  const { shown, skipped, unplayable } = player;

  useEffect(() => {
    const element = video.current;
    if (!element || stills) return undefined;
    const timer = setTimeout(() => player.play(element, from?.at), SETTLE_MS);
    return () => {
      clearTimeout(timer);
      player.stop();
    };
  }, [player, from, stills]);
  const halted = paused && from !== undefined;
  const started = shown.value !== undefined;
  useEffect(() => {
    if (halted || stills) video.current?.pause();
    // Only a later pause or seek refuses a silent video.
    else video.current?.play().catch(() => {});
  }, [halted, stills, started]);

  const down = camera.health?.state === State.RESTARTING || camera.health?.state === State.GAVE_UP;
  const problem = unplayable.value
    ? "This browser cannot play the camera's video. Give the camera an encoding other than copy."
    : (!from && down && "No picture.") || player.problem.value;
  const at = from && (shown.value ?? from.at);
  const recorded = camera.records || camera.health?.recordedSince !== undefined;
  return (
    <div class="camera-viewer">
      <div class="camera-screen">
        <video ref={video} muted playsInline hidden={stills || problem !== ""} aria-label={camera.name} />
        {stills ? (
          <Still camera={camera} />
        ) : (
          (problem || (!from && !started)) && <Blank words={problem || undefined} />
        )}
        {(from || (!down && (stills || (started && !problem)))) && (
          <span class="camera-when" data-live={!from}>
            {at === undefined ? "Live" : moment(at)}
          </span>
        )}
      </div>
      <div class="camera-controls">
        {recorded && may(Right.ACTIVITY) && (
          <Recording
            camera={camera.id}
            at={at}
            paused={halted}
            onPause={setPaused}
            onSeek={(next) => {
              player.stop();
              setSought(next === undefined ? undefined : { at: next });
              if (next === undefined) setPaused(false);
            }}
          />
        )}
        {recorded && !may(Right.ACTIVITY) && withinReach(Right.ACTIVITY) && (
          <button type="button" class="button" onClick={() => ensure(Right.ACTIVITY)}>
            <History /> Look back, with an adult's PIN
          </button>
        )}
        {from && skipped.value && (
          <p class="small" role="status">
            Nothing was recorded from {moment(skipped.value[0])} to {moment(skipped.value[1])}.
          </p>
        )}
        <Trouble camera={camera} onChange={onChange} />
      </div>
    </div>
  );
}

interface RecordingProps {
  camera: string;
  at: number | undefined;
  paused: boolean;
  onPause(paused: boolean): void;
  onSeek(at: number | undefined): void;
}

function Recording({ camera, at, paused, onPause, onSeek }: RecordingProps) {
  const route = `cameras/timeline?camera=${encodeURIComponent(camera)}`;
  const { value, problem } = usePolled(GetTimelineResponseSchema, route, 2_000);
  const stretches = (value?.spans ?? []).flatMap(({ start, end }): Stretch[] =>
    start && end ? [[timestampMs(start), timestampMs(end)]] : [],
  );
  const [first, last] = [stretches[0]?.[0], stretches.at(-1)?.[1]];
  if (!value?.now || first === undefined || last === undefined) {
    return <p class="small">{problem || (value && "Nothing has been recorded yet.")}</p>;
  }
  const seek = (to: number) => onSeek(to < last ? Math.round(Math.max(first, to)) : undefined);
  const step = (by: number) => {
    const to = (at ?? last) + by;
    // Playing leaps forward over a gap, so a step back must clear it.
    const before = stretches.findLast(([start]) => start <= to);
    seek(by < 0 && before && before[1] <= to ? Math.max(before[0], before[1] - STEP_MS) : to);
  };
  return (
    <>
      <Timeline stretches={stretches} now={timestampMs(value.now)} at={at} onSeek={seek} onStep={step} />
      <div class="camera-buttons">
        <button type="button" class="round" aria-label="Back 10 seconds" onClick={() => step(-STEP_MS)}>
          <RotateCcw />
        </button>
        <button
          type="button"
          class="round"
          aria-label={paused ? "Play" : "Pause"}
          onClick={() => {
            if (at === undefined) step(-1_000);
            onPause(!paused);
          }}
        >
          {paused ? <Play /> : <Pause />}
        </button>
        <button type="button" class="round" aria-label="Forward 10 seconds" onClick={() => step(STEP_MS)}>
          <RotateCw />
        </button>
        <button type="button" class={at === undefined ? "button" : "button primary"} onClick={() => onSeek(undefined)}>
          Go live
        </button>
      </div>
    </>
  );
}

function Trouble({ camera, onChange }: { camera: Camera; onChange(): void }) {
  const [refusal, setRefusal] = useState("");
  async function retry(): Promise<void> {
    if (!(await ensure(Right.CONFIGURE))) return;
    setRefusal(await request("cameras/retry", { camera: camera.id }).then(() => "", explain));
    onChange();
  }
  if (!trouble(camera)) return null;
  return (
    <>
      <p class="notice" role="status">
        <CircleAlert /> {trouble(camera)} {refusal}
      </p>
      {camera.health?.state === State.GAVE_UP && withinReach(Right.CONFIGURE) && (
        <button type="button" class="button" onClick={retry}>
          Try again now
        </button>
      )}
    </>
  );
}
