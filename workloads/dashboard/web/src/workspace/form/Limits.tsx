import { Shape } from "../../gen/nova/house/v1/model_pb";
import { edit } from "../model/drafts";
import { keysOf, textOf, valueAt } from "../model/spec";
import { devices } from "../model/store";
import { capabilityLabel } from "../model/wording";
import { NumberInput } from "../parts";
import { type FieldProps, Row } from "./Row";

const ENDS = [
  ["min", "Lowest"],
  ["max", "Highest"],
] as const;

/** A lowest and a highest value for each range that the device has. */
export function LimitsField(props: FieldProps) {
  const { entry, path } = props;
  const ranges = devices.value.get(entry.name)?.capabilities.filter((it) => it.shape === Shape.RANGE) ?? [];
  const limited = keysOf(valueAt(entry.resource?.spec, path), valueAt(entry.spec, path));
  const names = [...new Set([...ranges.map((it) => it.name), ...limited])];
  if (names.length === 0) return null;
  return (
    <Row {...props} layout="many">
      {(ties) =>
        names.map((name) => {
          const range = ranges.find((it) => it.name === name);
          return (
            <div key={name} class="ws-limit">
              <span>
                {capabilityLabel(name)} <span class="small">{range?.unit}</span>
              </span>
              {ENDS.map(([end, word]) => (
                <NumberInput
                  key={end}
                  aria-label={`${word} ${capabilityLabel(name).toLowerCase()}`}
                  aria-describedby={ties["aria-describedby"]}
                  placeholder={word}
                  value={textOf(valueAt(entry.spec, [...path, name, end]))}
                  onSet={(value) => edit(entry, [...path, name, end], value)}
                />
              ))}
            </div>
          );
        })
      }
    </Row>
  );
}
