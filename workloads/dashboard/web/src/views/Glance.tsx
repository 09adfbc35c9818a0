import { Ellipsis, MessageCircle } from "lucide-preact";
import { useState } from "preact/hooks";
import { mayTalk } from "../chat/assistant";
import { chatOpen } from "../chat/Chat";
import { glance } from "../house/screens";
import { StatusOrb } from "../orb/StatusOrb";
import { DueList } from "./Due";
import { Icon } from "./Icon";
import { Menu } from "./Menu";
import { offeredPages } from "./pages";
import { href, route } from "./route";
import { days, times, useNow } from "./time";

/** What is read from across the room. */
export function Glance() {
  const [menu, setMenu] = useState(false);
  return (
    <header class="glance">
      <Clock />
      <Weather />
      <DueList />
      <nav class="tools" aria-label="Pages">
        {offeredPages().map(({ id, title, Icon: Mark }) => (
          <a
            key={id}
            class="round quiet"
            href={href(id)}
            aria-label={title}
            title={title}
            data-page={id}
            aria-current={route.value[0] === id ? "page" : undefined}
          >
            <Mark />
          </a>
        ))}
        {mayTalk.value && (
          <button
            type="button"
            class="round quiet"
            aria-label="Chat"
            aria-expanded={chatOpen.value}
            onClick={() => {
              chatOpen.value = !chatOpen.value;
            }}
          >
            <MessageCircle />
          </button>
        )}
        <button
          type="button"
          class="round quiet"
          aria-label="Menu"
          aria-haspopup="dialog"
          onClick={() => setMenu(true)}
        >
          <Ellipsis />
        </button>
      </nav>
      <div class="orb-place">
        <StatusOrb />
      </div>
      {menu && <Menu onClose={() => setMenu(false)} />}
    </header>
  );
}

function Clock() {
  const now = useNow(60_000);
  return (
    <a class="clock" href={href("today")}>
      <strong>
        {times.value
          .formatToParts(now)
          .map(({ type, value }) => (type === "dayPeriod" ? <small key={type}>{value}</small> : value))}
      </strong>
      <span>{days.value.format(now)}</span>
    </a>
  );
}

function Weather() {
  const weather = glance.value?.weather;
  if (!weather) return null;
  return (
    <a class="weather" href={href("weather")}>
      <strong>
        <Icon name={weather.icon} />
        {weather.temperature}
      </strong>
      <span>{weather.words}</span>
    </a>
  );
}
