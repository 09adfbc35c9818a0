import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { sentence, session, UNAUTHENTICATED } from "../api/http";
import {
  ConnectRequestSchema,
  type ConnectResponse,
  ConnectResponseSchema,
} from "../gen/nova/satellite/v1/satellite_pb";

export type Outgoing = MessageInitShape<typeof ConnectRequestSchema>["kind"];

/** The dashboard closes with this plus a gRPC code. */
const CLOSE_CODE_BASE = 4000;
const RETRY_MS = 2_000;
/** About two seconds of frames. */
const MAX_BACKLOG_BYTES = 64_000;

const DROPPED = "The connection to Nova was lost. Check the network, and try again in a moment.";

export interface BridgeEvents {
  onMessage(message: ConnectResponse["kind"]): void;
  onLost(problem: string): void;
}

/** This page's satellite stream. It reconnects by itself, so that a timer can ring here. */
export class Bridge {
  private socket: WebSocket | undefined;
  private retry: ReturnType<typeof setTimeout> | undefined;
  /** What was sent while the socket was still opening. */
  private waiting: Outgoing[] = [];

  constructor(private readonly events: BridgeEvents) {}

  /** What is sent now will not wait in a queue. */
  get flowing(): boolean {
    return this.socket?.readyState === WebSocket.OPEN && this.socket.bufferedAmount < MAX_BACKLOG_BYTES;
  }

  open(zone: string): void {
    this.close();
    const socket = new WebSocket(new URL("api/v1/talk", location.href.replace(/^http/, "ws")));
    this.socket = socket;
    this.waiting = [{ case: "hello", value: { protocolVersion: 1, zone } }];
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      for (const message of this.waiting.splice(0)) this.send(message);
    };
    socket.onmessage = (event: MessageEvent<ArrayBuffer>) =>
      this.events.onMessage(fromBinary(ConnectResponseSchema, new Uint8Array(event.data)).kind);
    socket.onclose = ({ code, reason }) => {
      this.close();
      this.retry = setTimeout(() => this.open(zone), RETRY_MS);
      this.events.onLost(reason ? sentence(reason) : DROPPED);
      if (code === CLOSE_CODE_BASE + UNAUTHENTICATED) session.value = "signed-out";
    };
  }

  /** Nothing is kept for a later connection: old speech must not act on the house. */
  send(kind: Outgoing): void {
    if (this.socket?.readyState === WebSocket.CONNECTING) this.waiting.push(kind);
    if (this.socket?.readyState !== WebSocket.OPEN) return;
    this.socket.send(toBinary(ConnectRequestSchema, create(ConnectRequestSchema, { kind })));
  }

  close(): void {
    clearTimeout(this.retry);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = undefined;
  }
}
