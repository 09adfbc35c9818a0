export type Scheme = "light" | "dark";
export type Palette = Readonly<Record<string, string>>;

/** The tokens that a Theme may set, as a householder would group them. */
export const TOKEN_GROUPS: Readonly<Record<string, Palette>> = {
  Surfaces: {
    page: "Page",
    card: "Cards",
    well: "Buttons",
    raised: "Chosen button",
    line: "Lines",
    track: "Switch, off",
  },
  Words: { text: "Text", "text-soft": "Quiet text", accent: "Accent", "on-accent": "Text on accent" },
  Devices: { lamp: "Lamps", climate: "Heating", air: "Air", secure: "Locks", other: "Others" },
  Results: { good: "Done", bad: "Went wrong", "warning-well": "Warnings" },
  Orb: { "orb-warm": "Warm", "orb-rose": "Rose", "orb-deep": "Deep", "orb-cool": "Cool" },
};

const LABELS: Palette = Object.assign({}, ...Object.values(TOKEN_GROUPS));

const READ_ON = [
  ["text", "page"],
  ["text", "card"],
  ["text", "well"],
  ["text", "raised"],
  ["text", "warning-well"],
  ["text-soft", "page"],
  ["text-soft", "well"],
  ["text-soft", "card"],
  ["on-accent", "accent"],
  ["good", "card"],
  ["bad", "card"],
] as const;

/** WCAG's level AA for ordinary text. */
const LEGIBLE = 4.5;

export function contrast(a: string, b: string): number {
  const luminance = (colour: string) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, at) => {
      const channel = Number.parseInt(colour.slice(1 + at * 2, 3 + at * 2), 16) / 255;
      return sum + weight * (channel <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4);
    }, 0.05);
  const ratio = luminance(a) / luminance(b);
  return Math.max(ratio, 1 / ratio);
}

/** The pairs of colours that would be hard to read, in words. */
export function illegible(palette: Palette): string[] {
  return READ_ON.filter(([ink, ground]) => contrast(palette[ink] ?? "", palette[ground] ?? "") < LEGIBLE).map(
    ([ink, ground]) => (ink === "on-accent" ? "“Text on accent”" : `“${LABELS[ink]}” on “${LABELS[ground]}”`),
  );
}
