import { VideoOff } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { explain } from "../api/http";
import type { Camera } from "../gen/nova/camera/v1/camera_pb";
import { fetchMedia, sleep } from "./media";

/** A browser has six connections to Nova, and slow cameras must leave some for the controls. */
const lanes = [Promise.resolve(), Promise.resolve(), Promise.resolve()];
let lastLane = 0;

/** A camera's present picture. One that cannot be renewed is taken down, so that none passes as live. */
export function Still({ camera, small }: { camera: Camera; small?: boolean }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    const ended = new AbortController();
    const lane = ++lastLane % lanes.length;
    async function renew(): Promise<void> {
      try {
        const response = await fetchMedia("still", { camera: camera.id, ...(small && { small: "" }) }, ended.signal);
        const picture = await createImageBitmap(await response.blob());
        if (canvas.current) Object.assign(canvas.current, { width: picture.width, height: picture.height });
        canvas.current?.getContext("2d")?.drawImage(picture, 0, 0);
        picture.close();
        setProblem("");
      } catch (error) {
        if (!ended.signal.aborted) setProblem(explain(error, "No picture came."));
      }
    }
    async function follow(): Promise<void> {
      while (!ended.signal.aborted) {
        if (!document.hidden) lanes[lane] = Promise.resolve(lanes[lane]).then(renew);
        await Promise.all([lanes[lane], sleep(small ? 2_000 : 1_000)]);
      }
    }
    void follow();
    return () => ended.abort();
  }, [camera.id, small]);
  return (
    <>
      <canvas ref={canvas} role="img" aria-label={`${camera.name}, now`} hidden={problem !== ""} />
      {problem !== "" && <Blank words={problem} />}
    </>
  );
}

/** Stands where there is no picture. Without words, one is on its way. */
export function Blank({ words }: { words: string | undefined }) {
  return (
    <span class="camera-blank">
      {words && <VideoOff />}
      {words ?? "Waiting for a picture…"}
    </span>
  );
}
