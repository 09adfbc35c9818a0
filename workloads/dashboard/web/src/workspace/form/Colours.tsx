import { Lightbulb, Thermometer, TriangleAlert, Undo2 } from "lucide-preact";
import { builtInTokens } from "../../views/theme";
import { edit } from "../model/drafts";
import { illegible, type Palette, type Scheme, TOKEN_GROUPS } from "../model/palette";
import { objectOf, valueAt } from "../model/spec";
import { Note } from "../parts";
import { type FieldProps, Row } from "./Row";
import { SliderField } from "./simple";

export function RadiusField(props: FieldProps) {
  return <SliderField {...props} usual={builtInTokens.radius} />;
}

/** A theme's colours for one half of the day, beside a piece of panel that wears them. */
export function ColoursField(props: FieldProps) {
  const { entry, path } = props;
  const scheme: Scheme = path[0] === "dark" ? "dark" : "light";
  const own = objectOf(valueAt(entry.spec, path)) as Palette;
  const palette: Palette = { ...builtInTokens[scheme], ...own };
  const hard = illegible(palette);
  return (
    <Row {...props} layout="many">
      {() => (
        <div class="ws-colours">
          <div>
            <Preview palette={palette} radius={Number(entry.spec.radius ?? builtInTokens.radius)} />
            <div role="status">
              {hard.length > 0 && (
                <Note icon={TriangleAlert} urgent>
                  Hard to read: {hard.join(", ")}.
                </Note>
              )}
            </div>
          </div>
          <div>
            {Object.entries(TOKEN_GROUPS).map(([group, tokens]) => (
              <fieldset key={group} class="ws-swatches">
                <legend class="small">{group}</legend>
                {Object.entries(tokens).map(([token, label]) => (
                  <div key={token}>
                    <label>
                      <input
                        type="color"
                        value={palette[token]?.toLowerCase()}
                        onInput={(event) => edit(entry, [...path, token], event.currentTarget.value)}
                      />
                      {label}
                    </label>
                    {own[token] && (
                      <button
                        type="button"
                        class="round quiet"
                        aria-label={`Put back ${label}`}
                        onClick={() => edit(entry, [...path, token], undefined)}
                      >
                        <Undo2 />
                      </button>
                    )}
                  </div>
                ))}
              </fieldset>
            ))}
          </div>
        </div>
      )}
    </Row>
  );
}

function Preview({ palette, radius }: { palette: Palette; radius: number }) {
  const colours = Object.entries(palette).map(([token, colour]) => [`--color-${token}`, colour]);
  return (
    <div
      class="ws-preview"
      role="img"
      aria-label="A panel in these colours"
      style={{ ...Object.fromEntries(colours), "--radius-card": `${radius}px` }}
    >
      <header>
        <strong>Living room</strong>
        <i class="ws-preview-orb" />
      </header>
      <div data-tint="lamp">
        <Lightbulb />
        <span>
          <strong>Floor lamp</strong>
          <small data-tone="good">Verified</small>
        </span>
        <i class="ws-preview-switch" />
      </div>
      <div data-tint="climate">
        <Thermometer />
        <span>
          <strong>Heating</strong>
          <small data-tone="bad">No answer</small>
        </span>
        <i class="ws-preview-switch" />
      </div>
      <footer>
        <b>Evening</b>
        <b>Bright</b>
        <b>Off</b>
      </footer>
      <p>
        <small>Quiet text</small>
        {["air", "secure", "other", "warning-well"].map((token) => (
          <i key={token} style={{ background: palette[token] }} />
        ))}
      </p>
    </div>
  );
}
