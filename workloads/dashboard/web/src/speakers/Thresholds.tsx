import { useId } from "preact/hooks";
import { isLocked } from "../workspace/form/Row";
import { edit } from "../workspace/model/drafts";
import { household } from "../workspace/model/entries";
import { valueAt } from "../workspace/model/spec";
import { Slider } from "../workspace/parts";

/** The Household's two settings, beside what the model recommends. Zero says that it has heard nobody yet. */
export function Thresholds({ threshold, margin }: { threshold: number; margin: number }) {
  if (threshold === 0) return null;
  return (
    <section class="ws-card" aria-label="How sure Nova must be">
      <Threshold field="threshold" label="How alike a voice must be" model={threshold} min={0.1} max={1}>
        Higher leaves more speech unknown. Lower takes more people for each other.
      </Threshold>
      <Threshold field="margin" label="Lead over the next person" model={margin} min={0} max={0.5}>
        Raise it if two people who sound alike are mixed up.
      </Threshold>
    </section>
  );
}

interface Props {
  readonly field: string;
  readonly label: string;
  readonly model: number;
  readonly min: number;
  readonly max: number;
  readonly children: string;
}

function Threshold({ field, label, model, min, max, children }: Props) {
  const id = useId();
  const path = ["speakers", field];
  const chosen = valueAt(household().spec, path);
  const value = typeof chosen === "number" ? chosen : model;
  const locked = isLocked(household(), path);
  return (
    <div class="ws-row">
      <div class="ws-label">
        <label for={id}>{label}</label>
        <p class="small">{children}</p>
      </div>
      <fieldset class="speakers-slider" disabled={locked}>
        <Slider
          id={id}
          value={value}
          min={min}
          max={max}
          step={0.01}
          text={value.toFixed(2)}
          onSet={(next) => edit(household(), path, next)}
        />
      </fieldset>
      {chosen !== undefined && !locked && (
        <button type="button" class="ws-link" onClick={() => edit(household(), path, undefined)}>
          Use the model’s own, {model.toFixed(2)}
        </button>
      )}
    </div>
  );
}
