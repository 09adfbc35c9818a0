import "./cameras.css";
import { ChevronLeft, CircleAlert } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { usePolled } from "../api/polled";
import { type Camera, ListCamerasResponseSchema, State } from "../gen/nova/camera/v1/camera_pb";
import { href, route } from "../views/route";
import { Still } from "./Still";
import { Viewer } from "./Viewer";
import { summary } from "./words";

export function Cameras() {
  const { value, problem, refresh } = usePolled(ListCamerasResponseSchema, "cameras", 2_000);
  const chosen = value?.cameras.find(({ id }) => id === route.value[1]);
  const header = useRef<HTMLElement>(null);
  // A small screen has no room for a picture beneath the zones.
  useEffect(() => void (chosen?.id && header.current?.scrollIntoView({ block: "start" })), [chosen?.id]);
  return (
    <>
      <header class="zone-header camera-header" ref={header}>
        {chosen && (
          <a class="round" href={href("cameras")} aria-label="All cameras">
            <ChevronLeft />
          </a>
        )}
        <div class="titles">
          <h1>{chosen?.name ?? "Cameras"}</h1>
          {chosen && <span class="report">{summary(chosen)}</span>}
        </div>
      </header>
      {problem && (
        <p class="notice" role="alert">
          <CircleAlert /> {problem}
        </p>
      )}
      {chosen ? (
        <Viewer key={chosen.id} camera={chosen} onChange={refresh} />
      ) : (
        <div class="grid camera-grid">
          {value?.cameras.map((camera) => (
            <Tile key={camera.id} camera={camera} />
          ))}
        </div>
      )}
      {value?.cameras.length === 0 && (
        <p class="empty">
          There is no camera for you to see. Home Assistant's appear here by themselves, and an adult can add others
          under Cameras in the workspace.
        </p>
      )}
    </>
  );
}

function Tile({ camera }: { camera: Camera }) {
  return (
    <a class="card camera-tile" href={href("cameras", camera.id)}>
      <span class="camera-screen">
        <Still camera={camera} small />
      </span>
      <span class="caption">
        <strong>{camera.name}</strong>
        <span class="small" data-recording={camera.health?.state === State.RECORDING}>
          {summary(camera)}
        </span>
      </span>
    </a>
  );
}
