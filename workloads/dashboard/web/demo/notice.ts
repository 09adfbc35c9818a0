/** Works notice.html: the strip that says that this is a demo, and the welcome that covers the wait. */
import type { Progress } from "./line";

const part = <Part extends HTMLElement>(name: string) => document.getElementById(`demo-${name}`) as Part;

const welcome = part<HTMLDialogElement>("welcome");
const status = part("status");
const bar = part<HTMLProgressElement>("progress");
const enter = part<HTMLButtonElement>("enter");
const restart = part("restart");

let failed = false;

export function greet(): void {
  part("about").onclick = () => {
    restart.hidden = false;
    welcome.showModal();
  };
  enter.onclick = () => welcome.close();
  restart.onclick = () => {
    history.replaceState(null, "", location.pathname);
    location.reload();
  };
  // Escape must not uncover a panel that has no Nova behind it.
  welcome.onclose = () => enter.disabled && welcome.showModal();
  welcome.showModal();
}

export function show(progress: Progress): void {
  // The first failure is the cause of any others.
  if (failed) return;
  failed = progress.kind === "failed";
  const words = describe(progress);
  if (status.textContent !== words) status.textContent = words;
  if (progress.kind === "loading") bar.value = progress.received / progress.total;
  else bar.removeAttribute("value");
  bar.hidden = failed || progress.kind === "ready";
  enter.disabled = progress.kind !== "ready";
  welcome.dataset.progress = progress.kind;
  if (progress.kind === "ready") enter.focus({ preventScroll: true });
  if (failed) {
    restart.hidden = false;
    welcome.showModal();
  }
}

function describe(progress: Progress): string {
  switch (progress.kind) {
    case "loading":
      return `Fetching Nova (${Math.round(progress.total / 1e6)} MB)…`;
    case "starting":
      return "Starting the household…";
    case "ready":
      return "Ready. You start as the owner.";
    case "failed":
      return `The demo cannot run: ${progress.problem}.`;
  }
}
