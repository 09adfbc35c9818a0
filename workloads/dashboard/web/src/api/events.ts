import type { JsonValue } from "@bufbuild/protobuf";

/** What to do with each further event of the page's one stream, by name. Set before the stream opens. */
export const streamListeners = new Map<string, (data: JsonValue) => void>();
