import workletUrl from "./capture.worklet?worker&url";
import type { Frame } from "./framer";

export interface Capture {
  onFrame(frame: Frame): void;
  /** The microphone was unplugged, or its permission withdrawn. */
  onLost(): void;
}

const PROBLEMS = new Map([
  ["NotFoundError", "No microphone was found. Plug one in, or type instead."],
  [
    "NotAllowedError",
    "The browser isn't allowed to use the microphone. Allow it in this site's settings, beside the address, and try again.",
  ],
  ["NotReadableError", "The microphone couldn't be started. Close any other program that is using it, and try again."],
]);

const INSECURE =
  "Browsers allow the microphone only over HTTPS or on localhost. Open Nova at an https:// address, or type instead.";

/** Resolves to the function that closes the microphone. An error's message gives cause and remedy. */
export async function openMicrophone(context: AudioContext, capture: Capture): Promise<() => void> {
  if (!isSecureContext) throw new Error(INSECURE);
  try {
    await context.audioWorklet.addModule(workletUrl);
    const stream = await navigator.mediaDevices.getUserMedia({
      // Noise suppression is tuned for people's ears, and takes the edges off words.
      audio: { channelCount: 1, echoCancellation: true, noiseSuppression: false, autoGainControl: true },
    });
    const source = context.createMediaStreamSource(stream);
    const node = new AudioWorkletNode(context, "capture", { channelCount: 1, channelCountMode: "explicit" });
    node.port.onmessage = (event: MessageEvent<Frame>) => capture.onFrame(event.data);
    // Its output is silent, but Safari runs only the nodes that lead to the loudspeaker.
    source.connect(node).connect(context.destination);
    for (const track of stream.getTracks()) track.onended = capture.onLost;
    return () => {
      for (const track of stream.getTracks()) track.stop();
      source.disconnect();
      node.disconnect();
      node.port.onmessage = null;
      node.port.postMessage("close");
    };
  } catch (error) {
    const name = error instanceof Error ? error.name : "";
    throw new Error(PROBLEMS.get(name) ?? `The microphone didn't open (${name}). Reload the page, or type instead.`);
  }
}
