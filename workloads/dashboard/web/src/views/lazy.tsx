import { signal } from "@preact/signals";
import type { ComponentType, FunctionComponent } from "preact";
import { useEffect } from "preact/hooks";
import { UNREACHABLE } from "../api/http";

/** A view whose script is fetched when it is first shown, so that the panel starts without it. */
export function lazy<Props extends object = object>(
  load: () => Promise<ComponentType<Props>>,
): FunctionComponent<Props> {
  const view = signal<ComponentType<Props> | "failed" | undefined>(undefined);
  return (props) => {
    useEffect(() => {
      const show = (found: ComponentType<Props> | "failed") => {
        view.value = found;
      };
      load().then(show, () => show("failed"));
    }, []);
    const View = view.value;
    if (View !== "failed") return View ? <View {...props} /> : null;
    // A browser remembers a module that failed to load, so only a reload tries again.
    return (
      <p class="empty" role="alert">
        {UNREACHABLE}
        <button type="button" class="button" onClick={() => location.reload()}>
          Try again
        </button>
      </p>
    );
  };
}
