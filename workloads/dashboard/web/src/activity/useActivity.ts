import { useEffect, useState } from "preact/hooks";
import { decode, explain, request } from "../api/http";
import { type Entry, ListActivityResponseSchema } from "../gen/nova/activity/v1/activity_pb";

const REFRESH_MS = 3_000;

interface Activity {
  readonly entries?: readonly Entry[];
  /** The token of the page after the last one shown. */
  readonly next?: string;
  readonly problem?: string;
}

async function read(device: string, pageToken = "") {
  return decode(ListActivityResponseSchema, await request(`activity?${new URLSearchParams({ device, pageToken })}`));
}

/** The newest page, kept current until older ones are asked for. */
export function useActivity(device: string): Activity & { older(): void } {
  const [activity, setActivity] = useState<Activity>({});
  const [live, setLive] = useState(true);
  const fail = (error: unknown) => setActivity((shown) => ({ ...shown, problem: explain(error) }));
  useEffect(() => {
    let wanted = live;
    async function refresh(): Promise<void> {
      while (wanted) {
        await read(device).then(
          ({ entries, nextPageToken }) => wanted && setActivity({ entries, next: nextPageToken }),
          fail,
        );
        await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
      }
    }
    void refresh();
    return () => {
      wanted = false;
    };
  }, [device, live]);
  function older(): void {
    setLive(false);
    const { entries = [], next } = activity;
    read(device, next).then(
      (page) => setActivity({ entries: [...entries, ...page.entries], next: page.nextPageToken }),
      fail,
    );
  }
  return { ...activity, older };
}
