import * as icons from "lucide-preact";
import type { Device, Zone } from "../gen/nova/house/v1/model_pb";

/** Decoration only, by a device's class or else its kind. */
const DEVICES = new Map(
  Object.entries({
    alarm_control_panel: icons.Shield,
    battery: icons.BatteryMedium,
    button: icons.CircleDot,
    climate: icons.Thermometer,
    cover: icons.Blinds,
    door: icons.DoorClosed,
    energy: icons.Zap,
    fan: icons.Fan,
    garage: icons.Warehouse,
    humidifier: icons.Droplets,
    humidity: icons.Droplets,
    lawn_mower: icons.Sprout,
    light: icons.Lightbulb,
    lock: icons.LockKeyhole,
    media_player: icons.Speaker,
    moisture: icons.Droplet,
    motion: icons.Footprints,
    number: icons.SlidersHorizontal,
    person: icons.User,
    power: icons.Zap,
    scene: icons.Sparkles,
    script: icons.ScrollText,
    select: icons.List,
    smoke: icons.Flame,
    switch: icons.Plug,
    temperature: icons.Thermometer,
    todo: icons.ListChecks,
    tv: icons.Tv,
    vacuum: icons.Bot,
    valve: icons.Waves,
    water_heater: icons.ShowerHead,
    weather: icons.CloudSun,
    window: icons.Grid2x2,
  }),
);

const ZONES: readonly (readonly [RegExp, icons.LucideIcon])[] = [
  [/kitchen/i, icons.CookingPot],
  [/bath|toilet|shower/i, icons.Bath],
  [/bed|guest|nursery/i, icons.BedDouble],
  [/living|lounge|family/i, icons.Sofa],
  [/dining/i, icons.Utensils],
  [/office|study/i, icons.LampDesk],
  [/garage/i, icons.Car],
  [/garden|yard|patio|outside|porch/i, icons.Trees],
  [/laundry|utility/i, icons.WashingMachine],
  [/floor|stairs|basement|attic/i, icons.Layers],
];

export function deviceIcon(device: Device): icons.LucideIcon {
  return DEVICES.get(device.class) ?? DEVICES.get(device.kind) ?? icons.Gauge;
}

/** No zone is the whole house. */
export function zoneIcon(zone: Zone | undefined): icons.LucideIcon {
  return zone ? (ZONES.find(([words]) => words.test(zone.name))?.[1] ?? icons.DoorOpen) : icons.House;
}
