import * as icons from "lucide-preact";

type Look = readonly [words: string, Icon: icons.LucideIcon, tone: "sun" | "wet" | "plain"];

/** By Home Assistant's conditions. */
const LOOKS = new Map<string, Look>([
  ["sunny", ["Sunny", icons.Sun, "sun"]],
  ["clear-night", ["Clear", icons.Moon, "plain"]],
  ["partlycloudy", ["Partly cloudy", icons.CloudSun, "sun"]],
  ["cloudy", ["Cloudy", icons.Cloud, "plain"]],
  ["fog", ["Fog", icons.CloudFog, "plain"]],
  ["rainy", ["Rainy", icons.CloudDrizzle, "wet"]],
  ["pouring", ["Pouring", icons.CloudRain, "wet"]],
  ["lightning", ["Lightning", icons.CloudLightning, "wet"]],
  ["lightning-rainy", ["Thunderstorms", icons.CloudLightning, "wet"]],
  ["hail", ["Hail", icons.CloudHail, "wet"]],
  ["snowy", ["Snowy", icons.CloudSnow, "wet"]],
  ["snowy-rainy", ["Sleet", icons.CloudSnow, "wet"]],
  ["windy", ["Windy", icons.Wind, "plain"]],
  ["windy-variant", ["Windy", icons.Wind, "plain"]],
  ["exceptional", ["Severe weather", icons.TriangleAlert, "plain"]],
]);

const UNKNOWN: Look = ["Not known", icons.CircleDashed, "plain"];
const CLOUDY_NIGHT: Look = ["Partly cloudy", icons.CloudMoon, "plain"];

export function skyWords(condition = ""): string {
  return (LOOKS.get(condition) ?? UNKNOWN)[0];
}

export function Sky({ condition = "", night = false }: { condition: string | undefined; night?: boolean }) {
  const [words, Icon, tone] = night && condition === "partlycloudy" ? CLOUDY_NIGHT : (LOOKS.get(condition) ?? UNKNOWN);
  return (
    <span class="sky" data-tone={tone} role="img" aria-label={words}>
      <Icon />
    </span>
  );
}

export function degrees(value: number | undefined): string {
  return value === undefined ? "–" : `${Math.round(value)}°`;
}

/** A lower chance is not worth a glance. */
const LEAST_CHANCE = 20;

export function Chance({ percent = 0 }: { percent: number | undefined }) {
  return (
    <span class="rain-chance">
      {percent >= LEAST_CHANCE && (
        <>
          <icons.Droplet role="img" aria-label="Chance of rain" aria-hidden={false} />
          {Math.round(percent)}%
        </>
      )}
    </span>
  );
}
