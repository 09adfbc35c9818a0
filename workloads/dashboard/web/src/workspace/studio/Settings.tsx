import type { Setting } from "../../gen/nova/engine/v1/engine_pb";
import { type FieldProps, Row } from "../form/Row";
import { edit } from "../model/drafts";
import { keysOf, textOf, valueAt } from "../model/spec";
import { spell } from "../model/wording";
import { Select, Slider } from "../parts";
import { publishedFor } from "./offers";

/** Drawn from what the engine publishes alone, so a new engine brings its own controls. */
export function VoiceSettingsField(props: FieldProps) {
  const { entry, path } = props;
  const description = publishedFor(entry);
  const settings = description?.settings ?? [];
  const strays = keysOf(valueAt(entry.spec, path)).filter((key) => !settings.some((it) => it.name === key));
  return (
    <Row {...props} layout="many">
      {() => (
        <>
          {settings.map((setting) => (
            <Published
              key={setting.name}
              setting={setting}
              value={textOf(valueAt(entry.spec, [...path, setting.name]))}
              onSet={(value) =>
                edit(entry, [...path, setting.name], value === setting.defaultValue ? undefined : value)
              }
            />
          ))}
          {strays.map((key) => (
            <p key={key} class="ws-split">
              <span>
                {spell(key)}: {textOf(valueAt(entry.spec, [...path, key]))}
                {description && <span class="small"> (this engine has no such setting)</span>}
              </span>
              <button type="button" class="ws-link" onClick={() => edit(entry, [...path, key], undefined)}>
                Remove {spell(key).toLowerCase()}
              </button>
            </p>
          ))}
        </>
      )}
    </Row>
  );
}

function Published({ setting, value, onSet }: { setting: Setting; value: string; onSet(value: string): void }) {
  const { name, description, min, max, choices, defaultValue } = setting;
  const current = value || defaultValue;
  return (
    <div class="ws-published">
      <p>
        {spell(name)} <span class="small">{description}</span>
      </p>
      {choices.length > 0 ? (
        <Select
          aria-label={spell(name)}
          value={current}
          options={choices.map((it) => [it, spell(it)])}
          onChoose={onSet}
        />
      ) : (
        <Slider
          aria-label={spell(name)}
          value={Number(current)}
          min={min}
          max={max}
          step={Math.min(1, 10 ** Math.floor(Math.log10((max - min || 1) / 20)))}
          text={current}
          onSet={(next) => onSet(next === Number(defaultValue) ? defaultValue : String(next))}
        />
      )}
    </div>
  );
}
