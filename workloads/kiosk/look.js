// Gives the kiosk a sight of the page at that address.
async (page) => {
  if (location.origin + location.pathname !== page) return {};
  const response = await fetch(`${page}api/v1/session`, { signal: AbortSignal.timeout(3000) }).catch(() => undefined);
  const session = await response?.json().catch(() => undefined);
  // A desktop would blank the screen, and takes the lock back whenever the page is hidden.
  if (globalThis.kioskWakeLock?.released !== false) {
    navigator.wakeLock?.request().then(
      (lock) => Object.assign(globalThis, { kioskWakeLock: lock }),
      () => {},
    );
  }
  return {
    ours: true,
    drawn: Boolean(document.getElementById("page")?.firstElementChild),
    // Half an answer must not pass for a person's session.
    status: session ? response.status : 0,
    panel: session?.panel ?? "",
    heard: globalThis.kioskHeard ?? 0,
    hidden: document.hidden,
  };
};
