import { computed } from "@preact/signals";
import * as lucide from "lucide-preact";
import { screens } from "../house/screens";

/** Those that Nova names in its screens. */
const ICONS = new Map(
  Object.entries({
    "alarm-clock": lucide.AlarmClock,
    bath: lucide.Bath,
    "battery-medium": lucide.BatteryMedium,
    "bed-double": lucide.BedDouble,
    blinds: lucide.Blinds,
    bot: lucide.Bot,
    car: lucide.Car,
    "circle-dot": lucide.CircleDot,
    cloud: lucide.Cloud,
    "cloud-drizzle": lucide.CloudDrizzle,
    "cloud-fog": lucide.CloudFog,
    "cloud-hail": lucide.CloudHail,
    "cloud-lightning": lucide.CloudLightning,
    "cloud-moon": lucide.CloudMoon,
    "cloud-rain": lucide.CloudRain,
    "cloud-snow": lucide.CloudSnow,
    "cloud-sun": lucide.CloudSun,
    "cooking-pot": lucide.CookingPot,
    "door-closed": lucide.DoorClosed,
    "door-open": lucide.DoorOpen,
    droplet: lucide.Droplet,
    droplets: lucide.Droplets,
    fan: lucide.Fan,
    flame: lucide.Flame,
    footprints: lucide.Footprints,
    gauge: lucide.Gauge,
    "grid-2x2": lucide.Grid2x2,
    house: lucide.House,
    "lamp-desk": lucide.LampDesk,
    layers: lucide.Layers,
    lightbulb: lucide.Lightbulb,
    list: lucide.List,
    "list-checks": lucide.ListChecks,
    "lock-keyhole": lucide.LockKeyhole,
    moon: lucide.Moon,
    plug: lucide.Plug,
    "scroll-text": lucide.ScrollText,
    shield: lucide.Shield,
    "shower-head": lucide.ShowerHead,
    "sliders-horizontal": lucide.SlidersHorizontal,
    sofa: lucide.Sofa,
    sparkles: lucide.Sparkles,
    speaker: lucide.Speaker,
    sprout: lucide.Sprout,
    sun: lucide.Sun,
    thermometer: lucide.Thermometer,
    timer: lucide.Timer,
    trees: lucide.Trees,
    "triangle-alert": lucide.TriangleAlert,
    tv: lucide.Tv,
    user: lucide.User,
    utensils: lucide.Utensils,
    warehouse: lucide.Warehouse,
    "washing-machine": lucide.WashingMachine,
    waves: lucide.Waves,
    wind: lucide.Wind,
    zap: lucide.Zap,
  }),
);

export function iconNamed(name: string): lucide.LucideIcon {
  return ICONS.get(name) ?? lucide.Gauge;
}

const namesByDevice = computed(() => {
  const sections = [...screens.value.values()].flatMap((screen) => screen.sections);
  return new Map(sections.flatMap((it) => [...it.cards, ...it.readings]).map((card) => [card.device, card.icon]));
});

/** The icon of a device's card, or a plain one when it has no card. */
export function deviceIcon({ id }: { id: string }): lucide.LucideIcon {
  return iconNamed(namesByDevice.value.get(id) ?? "");
}
