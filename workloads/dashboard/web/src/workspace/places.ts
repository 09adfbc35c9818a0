import {
  AppWindow,
  ArrowDownUp,
  AudioLines,
  BookOpen,
  Cable,
  CalendarDays,
  Cctv,
  Cpu,
  House,
  KeyRound,
  LayoutGrid,
  Lightbulb,
  ListChecks,
  type LucideIcon,
  MessageCircle,
  Mic,
  Palette,
  Rss,
  Shapes,
  ShieldCheck,
  Speech,
  TabletSmartphone,
  Users,
  Webhook,
  Workflow,
  Zap,
} from "lucide-preact";
import { href } from "../views/route";
import type { Named } from "./model/drafts";
import { kinds } from "./model/store";
import { spell } from "./model/wording";

/** A section of the workspace, at #/workspace/ID. */
export interface Place {
  readonly id: string;
  readonly title: string;
  readonly blurb: string;
  readonly icon: LucideIcon;
  /** The kind that it edits, each object at #/workspace/ID/NAME. */
  readonly kind?: string;
  /** The section that lists its objects, when it is not in the menu itself. */
  readonly under?: string;
}

const PLACES: readonly Place[] = [
  { id: "zones", kind: "Zone", title: "Zones", icon: LayoutGrid, blurb: "Rooms and floors, and their presets" },
  { id: "devices", kind: "Device", title: "Devices", icon: Lightbulb, blurb: "Names, limits and who may use what" },
  { id: "review", title: "Review", icon: ListChecks, blurb: "Questions about switches, scripts and buttons" },
  { id: "routines", kind: "Routine", title: "Routines", icon: Workflow, blurb: "What the house does by itself" },
  {
    id: "calendars",
    kind: "Calendar",
    title: "Calendars",
    icon: CalendarDays,
    blurb: "Where the family's plans are kept",
  },
  { id: "tariffs", kind: "Tariff", title: "Tariffs", icon: Zap, blurb: "What electricity costs" },
  { id: "cameras", kind: "Camera", title: "Cameras", icon: Cctv, blurb: "What is shown, and what is recorded" },
  { id: "adapters", kind: "DeviceAdapter", title: "Adapters", icon: Cable, blurb: "Devices beyond Home Assistant" },
  { id: "assistant", kind: "VoiceProfile", title: "Assistant", icon: AudioLines, blurb: "Its name, manner and voice" },
  { id: "satellites", kind: "Satellite", title: "Satellites", icon: Mic, blurb: "Microphones and speakers in rooms" },
  { id: "panels", kind: "Panel", title: "Panels", icon: TabletSmartphone, blurb: "Screens on the wall" },
  { id: "themes", kind: "Theme", title: "Themes", icon: Palette, blurb: "Colours by day and after sunset" },
  { id: "people", kind: "Person", title: "People", icon: Users, blurb: "Who lives here, and their roles" },
  { id: "speakers", title: "Who is speaking", icon: Speech, blurb: "The voices that Nova knows" },
  { id: "memory", title: "Memory", icon: BookOpen, blurb: "What Nova has been taught" },
  { id: "channels", kind: "Channel", title: "Channels", icon: MessageCircle, blurb: "Messages to phones, and chat" },
  { id: "monitors", kind: "Monitor", title: "Monitors", icon: Rss, blurb: "Feeds and pages to keep an eye on" },
  { id: "apps", kind: "App", title: "Apps", icon: AppWindow, blurb: "The household's other web apps" },
  { id: "proposals", title: "Proposals", icon: ShieldCheck, blurb: "Changes that an agent has asked for" },
  { id: "webhooks", kind: "Webhook", title: "Webhooks", icon: Webhook, blurb: "Where the house's events are sent" },
  { id: "access", title: "Access", icon: KeyRound, blurb: "Passwords, sessions and tokens" },
  {
    id: "household",
    kind: "Household",
    title: "Household",
    icon: House,
    blurb: "Time, units, meters, weather and records",
  },
  { id: "machines", title: "Engines and machines", icon: Cpu, blurb: "What runs where, and how it fares" },
  { id: "transfer", title: "Import and export", icon: ArrowDownUp, blurb: "All these settings as one file" },
  { id: "engines", kind: "InferenceEngine", title: "Engines", icon: Cpu, blurb: "", under: "machines" },
  { id: "trainings", kind: "VoiceTraining", title: "Voice trainings", icon: AudioLines, blurb: "", under: "assistant" },
  { id: "voices", kind: "TTSEngine", title: "Voice engines", icon: AudioLines, blurb: "", under: "machines" },
];

/** A kind that Nova describes gets a section, whether or not this page has heard of it. */
export function places(): Place[] {
  const others = kinds.value.filter((kind) => kind !== "Accelerator" && !PLACES.some((it) => it.kind === kind));
  return [
    ...PLACES,
    ...others.map((kind) => ({ id: kind.toLowerCase(), kind, title: `${spell(kind)}s`, icon: Shapes, blurb: "" })),
  ];
}

export function placeOf(kind: string): Place | undefined {
  return places().find((it) => it.kind === kind);
}

export function addressOf({ kind, name }: Named): string {
  return href("workspace", placeOf(kind)?.id ?? "", name);
}
