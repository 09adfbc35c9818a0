"""Prints ESPHome's own definitions, as its client has them, in JSON."""

import base64
import json

from aioesphomeapi import core, model


def main() -> None:
    """Print the messages, their numbers on the wire, and the flags."""
    numbers = {kind.DESCRIPTOR.name: number for number, kind in core.MESSAGE_TYPE_TO_PROTO.items()}
    flags = {
        f"{kind.__name__}.{name}": int(flag)
        for kind in (model.VoiceAssistantFeature, model.VoiceAssistantCommandFlag)
        for name, flag in kind.__members__.items()
    }
    file = base64.b64encode(core.MESSAGE_TYPE_TO_PROTO[1].DESCRIPTOR.file.serialized_pb).decode()
    print(json.dumps({"file": file, "numbers": numbers, "flags": flags}))


if __name__ == "__main__":
    main()
