import { effect } from "@preact/signals";
import { muted, recordingClip } from "../../voice/voice";

const MUTED = "The microphones here are muted. Upload a recording, or see Microphones in the menu.";
const INSECURE = "Browsers allow the microphone only over HTTPS or on localhost. Upload a recording instead.";
const PROBLEMS = new Map([
  ["NotFoundError", "No microphone was found. Plug one in, or upload a recording."],
  ["NotAllowedError", "The browser isn't allowed to use the microphone. Allow it in this site's settings."],
]);

/** A recording under way. */
export interface Take {
  /** How loud it is now, from 0 to 1. */
  level(): number;
  stop(): void;
  /** It also ends when the microphone is unplugged or muted. */
  readonly ended: Promise<File>;
}

/** An error's message gives cause and remedy. */
export async function startTake(): Promise<Take> {
  if (!isSecureContext) throw new Error(INSECURE);
  if (muted.value !== false) throw new Error(muted.value ? MUTED : "Nova isn't listening here just now. Try again.");
  // Whatever the browser does to the sound would become part of the voice.
  const audio = { channelCount: 1, echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch(({ name }: Error) => {
    throw new Error(PROBLEMS.get(name) ?? `The microphone didn't open (${name}). Close whatever else is using it.`);
  });
  const context = new AudioContext();
  const analyser = new AnalyserNode(context);
  const levels = new Float32Array(analyser.fftSize);
  context.createMediaStreamSource(stream).connect(analyser);

  const recorder = new MediaRecorder(stream, { audioBitsPerSecond: 256_000 });
  const stop = () => {
    if (recorder.state !== "inactive") recorder.stop();
    for (const track of stream.getTracks()) track.stop();
  };
  const ended = new Promise<File>((resolve) => {
    recorder.ondataavailable = ({ data }) => resolve(new File([data], "Your recording"));
  });
  recorder.start();
  recordingClip.value = true;
  const stopObeying = effect(() => void (muted.value && stop()));
  return {
    level() {
      analyser.getFloatTimeDomainData(levels);
      return Math.sqrt(Math.min(1, Math.max(...levels)));
    },
    stop,
    ended: ended.finally(() => {
      stop();
      stopObeying();
      recordingClip.value = false;
      void context.close();
    }),
  };
}
