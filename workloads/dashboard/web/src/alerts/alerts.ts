import { computed, signal } from "@preact/signals";
import { streamListeners } from "../api/events";
import { decode, request } from "../api/http";
import { type WatchResponse, WatchResponseSchema } from "../gen/nova/judgement/v1/judgement_pb";
import { type Alert, type Mark, Stakes } from "../gen/nova/judgement/v1/model_pb";

/** What wants attention now. It stays through an outage, since a fire can take the network. */
export const board = signal<WatchResponse | undefined>(undefined);

streamListeners.set("alerts", (json) => {
  board.value = decode(WatchResponseSchema, json);
});

/** The threats to life that nobody has hushed. */
export const sounding = computed(
  () => board.value?.alerts.filter(({ stakes, dismissed }) => stakes === Stakes.LIFE && !dismissed) ?? [],
);

export const markAlert = ({ id }: Alert, mark: Mark) => request("alerts/mark", { id, mark });

export const dismissAlert = ({ id }: Alert) => request("alerts/dismiss", { id });
