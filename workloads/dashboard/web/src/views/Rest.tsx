import { useEffect, useState } from "preact/hooks";
import { chatOpen } from "../chat/Chat";
import { glance, look } from "../house/screens";
import { selectZone } from "../house/zones";
import { pairedAs } from "../identity/rights";
import { orbState } from "../orb/presence";
import { go, route } from "./route";

const REST_MS = 60_000;
/** Forms take some thought. Unsaved edits outlast the way home. */
const WORKSPACE_REST_MS = 5 * 60_000;

/** Puts a wall panel back as the next person should find it, and dims it at night. */
export function Rest() {
  const [resting, setResting] = useState(false);
  useEffect(() => {
    let timer = setTimeout(rest, REST_MS);
    function rest(): void {
      setResting(true);
      if (route.value[0] === "workspace") timer = setTimeout(goHome, WORKSPACE_REST_MS - REST_MS);
      else goHome();
    }
    function stir(): void {
      clearTimeout(timer);
      timer = setTimeout(rest, REST_MS);
      setResting(false);
    }
    const done = new AbortController();
    // Not pointerdown: the veil has to be there still to take the click that wakes the panel.
    for (const event of ["click", "pointercancel", "keydown", "wheel"]) {
      addEventListener(event, stir, { signal: done.signal, passive: true, capture: true });
    }
    return () => {
      done.abort();
      clearTimeout(timer);
    };
  }, []);
  const engaged = ["listening", "thinking", "speaking", "needs-you"].includes(orbState.value);
  return resting && glance.value?.dim && !engaged ? <div class="veil" /> : null;
}

function goHome(): void {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  chatOpen.value = false;
  // A browser that is not a Panel has no room of its own, and stays in the one that was chosen.
  if (pairedAs.value) selectZone(look.value?.zone ?? "");
  if (look.value?.face) go("face");
  else if (route.value[0] !== "face") go();
  document.querySelector(".panel > main")?.scrollTo(0, 0);
}
