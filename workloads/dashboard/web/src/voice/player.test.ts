import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { PlaybackState, PlaySchema } from "../gen/nova/satellite/v1/satellite_pb";
import { Player } from "./player";

class Source {
  buffer = { length: 0 };
  at = 0;
  stopped = false;
  onended = () => {};
  connect(): void {}
  start(at: number): void {
    this.at = at;
  }
  stop(): void {
    this.stopped = true;
  }
}

function loudspeaker(state = "running") {
  const sources: Source[] = [];
  const acknowledged: string[] = [];
  const context = Object.assign(new EventTarget(), {
    state,
    sampleRate: 48_000,
    currentTime: 0,
    createBuffer: (_: number, length: number) => ({ length, copyToChannel() {} }),
    createBufferSource: () => sources[sources.push(new Source()) - 1],
  });
  const player = new Player(context as unknown as AudioContext, (_, state) => acknowledged.push(PlaybackState[state]));
  const play = (bytes: number, last = false) =>
    player.play(create(PlaySchema, { id: "reply", pcm: new Uint8Array(bytes), sampleRate: 22_050, last }));
  return { context, player, play, sources, acknowledged };
}

test("pieces join without a gap, and finish only when the last has sounded", () => {
  const { play, sources, acknowledged } = loudspeaker();
  play(4_410);
  play(4_410);
  play(0, true);
  const [first, second] = sources as [Source, Source];
  expect((second.at - first.at) * 48_000).toBeCloseTo(first.buffer.length);
  first.onended();
  expect(acknowledged).toEqual(["STARTED"]);
  second.onended();
  expect(acknowledged).toEqual(["STARTED", "FINISHED"]);
});

test("pieces that arrive after a stop stay silent", () => {
  const { player, play, sources, acknowledged } = loudspeaker();
  play(4_410);
  player.stop();
  play(4_410, true);
  expect([sources.map((source) => source.stopped), acknowledged]).toEqual([[true], ["STARTED", "CANCELLED"]]);
});

test("a sound that the browser holds back is not acknowledged", () => {
  const { context, player, play, acknowledged } = loudspeaker("suspended");
  play(4_410, true);
  expect([player.blocked.value, acknowledged]).toEqual([true, []]);
  context.state = "running";
  context.dispatchEvent(new Event("statechange"));
  expect([player.blocked.value, acknowledged]).toEqual([false, ["STARTED"]]);
});
