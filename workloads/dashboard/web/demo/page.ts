/** Starts Nova in a worker and leads the panel's network to it. hack/demo fills in the constant. */
import { dialler, type Progress } from "./line";
import { replaceNetwork } from "./network";
import { greet, show } from "./notice";

declare const WORKER_FILE: string;
declare const trustedTypes: { createPolicy(name: string, rules: Rules): Rules } | undefined;

interface Rules {
  createScriptURL(address: string): string;
}

const rules: Rules = { createScriptURL: () => new URL(WORKER_FILE, import.meta.url).href };
const policy = typeof trustedTypes === "undefined" ? rules : trustedTypes.createPolicy("demo", rules);

greet();
const worker = new Worker(policy.createScriptURL(""), { type: "module" });
worker.onmessage = ({ data }: MessageEvent<Progress>) => show(data);
worker.onerror = ({ message }) => show({ kind: "failed", problem: message || "its script did not load" });
replaceNetwork(dialler(worker));

// Nothing here could recognise speech, so the visitor is not asked for the microphone.
if (navigator.mediaDevices) {
  navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "NotSupportedError"));
}
