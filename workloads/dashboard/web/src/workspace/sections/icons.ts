import * as icons from "lucide-preact";

const KINDS = new Map(
  Object.entries({
    alarm_control_panel: icons.Shield,
    button: icons.CircleDot,
    camera: icons.Cctv,
    climate: icons.Thermometer,
    cover: icons.Blinds,
    fan: icons.Fan,
    light: icons.Lightbulb,
    lock: icons.LockKeyhole,
    media_player: icons.Speaker,
    number: icons.SlidersHorizontal,
    scene: icons.Sparkles,
    script: icons.ScrollText,
    switch: icons.Plug,
    vacuum: icons.Bot,
  }),
);

/** Decoration only. The panel's icons come with its screens, which leave out most devices. */
export function iconOf(kind: string): icons.LucideIcon {
  return KINDS.get(kind) ?? icons.Gauge;
}
