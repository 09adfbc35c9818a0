import { Framer } from "./framer";

// The worklet's globals, whose published types clash with the DOM's.
declare const sampleRate: number;
declare const currentTime: number;
declare const AudioWorkletProcessor: new () => { readonly port: MessagePort };
declare function registerProcessor(name: string, processor: new () => object): void;

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    private readonly framer = new Framer(sampleRate, (frame) => this.port.postMessage([frame, currentTime]));
    private open = true;

    constructor() {
      super();
      this.port.onmessage = () => {
        this.open = false;
      };
    }

    process([input]: Float32Array[][]): boolean {
      if (input?.[0]) this.framer.push(input[0]);
      return this.open;
    }
  },
);
