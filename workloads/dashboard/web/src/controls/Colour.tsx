import { hex } from "../house/words";
import { type ControlProps, toValue } from "./props";

const SWATCHES = {
  Red: "#ff0000",
  Orange: "#ff8000",
  Yellow: "#ffdc00",
  Green: "#00ff40",
  Cyan: "#00e5ff",
  Blue: "#0040ff",
  Purple: "#a020ff",
  Pink: "#ff60b0",
};

export function Colour({ value, name, disabled, onSet }: ControlProps) {
  const current = value?.kind.case === "color" ? hex(value.kind.value) : "#ffffff";
  function choose(colour: string): void {
    const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
    void onSet(toValue({ case: "color", value: { red, green, blue } }));
  }
  return (
    <fieldset class="swatches" aria-label={name} disabled={disabled}>
      {Object.entries(SWATCHES).map(([title, colour]) => (
        <button
          key={colour}
          type="button"
          aria-label={title}
          aria-pressed={colour === current}
          style={{ "--swatch": colour }}
          onClick={() => choose(colour)}
        />
      ))}
      <input
        type="color"
        aria-label="Any colour"
        value={current}
        onChange={(event) => choose(event.currentTarget.value)}
      />
    </fieldset>
  );
}
