import workletUrl from "./capture.worklet?worker&url";
import { FRAME_MS, type Frame } from "./framer";

export interface Capture {
  /** The time is that of the frame's start, by performance.now(). */
  onFrame(frame: Frame, capturedMs: number): void;
  /** The microphone was unplugged, or its permission withdrawn. */
  onLost(): void;
}

/** Trying again will not help until a person has changed something. */
export class MicrophoneRefused extends Error {}

const PROBLEMS = new Map([
  ["NotFoundError", "No microphone was found. Plug one in, or type instead."],
  [
    "NotAllowedError",
    "The browser isn't allowed to use the microphone. Allow it in this site's settings, beside the address, and try again.",
  ],
  ["NotSupportedError", "Nova can't listen on this page. Type instead."],
  ["NotReadableError", "The microphone couldn't be started. Close any other program that is using it, and try again."],
]);

const INSECURE =
  "Browsers allow the microphone only over HTTPS or on localhost. Open Nova at an https:// address, or type instead.";

/** Resolves to the function that closes the microphone. An error's message gives cause and remedy. */
export async function openMicrophone(context: AudioContext, capture: Capture): Promise<() => void> {
  if (!isSecureContext) throw new MicrophoneRefused(INSECURE);
  try {
    await context.audioWorklet.addModule(workletUrl);
    const stream = await navigator.mediaDevices.getUserMedia({
      // Noise suppression is tuned for people's ears, and takes the edges off words.
      audio: { channelCount: 1, echoCancellation: true, noiseSuppression: false, autoGainControl: true },
    });
    const source = context.createMediaStreamSource(stream);
    const node = new AudioWorkletNode(context, "capture", { channelCount: 1, channelCountMode: "explicit" });
    node.port.onmessage = ({ data: [frame, endedAt] }: MessageEvent<[Frame, number]>) => {
      // The context's clock stops while it is suspended, so it gives only how long the frame has waited.
      capture.onFrame(frame, performance.now() - (context.currentTime - endedAt) * 1000 - FRAME_MS);
    };
    // Its output is silent, but Safari runs only the nodes that lead to the loudspeaker.
    source.connect(node).connect(context.destination);
    for (const track of stream.getTracks()) track.onended = capture.onLost;
    // Some browsers let a page that is recording start its sound untouched.
    void context.resume();
    return () => {
      for (const track of stream.getTracks()) track.stop();
      source.disconnect();
      node.disconnect();
      node.port.onmessage = null;
      node.port.postMessage("close");
    };
  } catch (error) {
    const name = error instanceof Error ? error.name : "";
    const problem = PROBLEMS.get(name) ?? `The microphone didn't open (${name}). Reload the page, or type instead.`;
    throw ["NotAllowedError", "NotSupportedError"].includes(name) ? new MicrophoneRefused(problem) : new Error(problem);
  }
}

/** Calls back when a microphone comes or goes, or permission is given, until the signal aborts. */
export function watchMicrophones(onChange: () => void, signal: AbortSignal): void {
  // An insecure origin has no media devices.
  navigator.mediaDevices?.addEventListener("devicechange", onChange, { signal });
  navigator.permissions?.query({ name: "microphone" }).then(
    (permission) =>
      permission.addEventListener("change", () => permission.state === "granted" && onChange(), { signal }),
    () => undefined, // A browser that will not tell leaves it to a tap on the orb.
  );
}
