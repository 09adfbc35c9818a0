import "./apps.css";
import {
  BookOpen,
  CalendarDays,
  Cctv,
  ChefHat,
  Clapperboard,
  Folder,
  Gamepad2,
  House,
  Images,
  type LucideIcon,
  Music,
  Network,
  Wallet,
} from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { decode, explain, request } from "../api/http";
import { ListAppsResponseSchema, OpenAppResponseSchema } from "../gen/nova/identity/v1/app_pb";
import { route } from "../views/route";
import { useAnswer } from "./asking";
import { Outcome } from "./forms";

const ICONS: Record<string, LucideIcon> = {
  photos: Images,
  films: Clapperboard,
  music: Music,
  books: BookOpen,
  files: Folder,
  calendar: CalendarDays,
  recipes: ChefHat,
  money: Wallet,
  games: Gamepad2,
  cameras: Cctv,
  network: Network,
  home: House,
};

/** The launcher. An app's proxy sends a browser to #/apps/APP/STATE/PATH to be signed in and sent back. */
export function Apps() {
  const [, app, state = "", path = ""] = route.value;
  const { answer, problem } = useAnswer(ListAppsResponseSchema, "apps");
  const [refusal, setRefusal] = useState("");
  useEffect(() => {
    setRefusal("");
    if (!app) return;
    request("apps/open", { app, state, path }).then(
      (opened) => location.replace(decode(OpenAppResponseSchema, opened).url),
      (error: unknown) => setRefusal(explain(error)),
    );
  }, [app, state, path]);
  const passing = app && !refusal;
  return (
    <div class="id-apps">
      <h1>{passing ? "Signing you in…" : "Apps"}</h1>
      <Outcome text={refusal || problem} />
      {answer?.apps.length === 0 && !app && <p class="empty">No apps have been shared with you.</p>}
      <ul hidden={Boolean(passing)}>
        {answer?.apps.map(({ name, displayName, description, url, icon }) => {
          const Icon = ICONS[icon];
          return (
            <li key={name}>
              <a href={url} rel="noreferrer">
                <span class="id-badge" aria-hidden="true">
                  {Icon ? <Icon /> : [...displayName][0]}
                </span>
                <strong>{displayName}</strong>
                <span class="small">{description || url.split("/")[2]}</span>
              </a>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
