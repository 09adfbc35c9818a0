import * as icons from "lucide-preact";
import type { FunctionComponent } from "preact";
import { Right } from "../gen/nova/access/v1/access_pb";
import { hasApps, me, withinReach } from "../identity/rights";
import { lazy } from "./lazy";

/** What can be shown beneath the zone grid in place of a zone, at #/ID. */
export interface Page {
  readonly id: string;
  readonly title: string;
  readonly Icon: icons.LucideIcon;
  readonly View: FunctionComponent;
  /** Whether to offer it. Always, when absent. */
  offered?(): boolean;
}

export const PAGES: readonly Page[] = [
  {
    id: "today",
    title: "Today",
    Icon: icons.CalendarCheck,
    View: lazy(async () => (await import("../today/Today")).Today),
  },
  {
    id: "weather",
    title: "Weather",
    Icon: icons.CloudSun,
    View: lazy(async () => (await import("../weather/Weather")).Weather),
  },
  {
    id: "routines",
    title: "Routines",
    Icon: icons.Workflow,
    View: lazy(async () => (await import("../routines/Routines")).Routines),
  },
  {
    id: "climate",
    title: "Climate",
    Icon: icons.Thermometer,
    View: lazy(async () => (await import("../climate/Climate")).Climate),
  },
  { id: "energy", title: "Energy", Icon: icons.Zap, View: lazy(async () => (await import("../energy/Energy")).Energy) },
  {
    id: "cameras",
    title: "Cameras",
    Icon: icons.Cctv,
    View: lazy(async () => (await import("../cameras/Cameras")).Cameras),
  },
  {
    id: "alerts",
    title: "Alerts",
    Icon: icons.BellRing,
    View: lazy(async () => (await import("../alerts/Alerts")).Alerts),
  },
  {
    id: "tasks",
    title: "Tasks",
    Icon: icons.Hourglass,
    View: lazy(async () => (await import("../tasks/Tasks")).Tasks),
    offered: () => me.value?.hasTasks ?? false,
  },
  {
    id: "microphones",
    title: "Microphones",
    Icon: icons.MicOff,
    View: lazy(async () => (await import("../mute/Microphones")).Microphones),
  },
  {
    id: "health",
    title: "Health",
    Icon: icons.HeartPulse,
    View: lazy(async () => (await import("../health/Health")).Health),
  },
  {
    id: "activity",
    title: "Activity",
    Icon: icons.History,
    View: lazy(async () => (await import("../activity/Activity")).Activity),
    offered: () => withinReach(Right.ACTIVITY),
  },
  {
    id: "apps",
    title: "Apps",
    Icon: icons.LayoutGrid,
    View: lazy(async () => (await import("../identity/Apps")).Apps),
    offered: () => hasApps.value,
  },
];

export function offeredPages(): Page[] {
  return PAGES.filter((page) => page.offered?.() ?? true);
}
