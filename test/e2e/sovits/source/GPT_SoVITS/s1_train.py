import json
import re
import sys
from pathlib import Path

import steps

text = Path(sys.argv[sys.argv.index("--config_file") + 1]).read_text("utf-8")
config = {key: json.loads(value) for key, value in re.findall(r"(\w+): (.+)", text)}
assert config["precision"] == "32"
steps.fit(
    "gpt",
    config["epochs"],
    Path(config["output_dir"], "ckpt", "epoch=0-step=1.ckpt"),
    lambda epoch: Path(config["half_weights_save_dir"], f"{config['exp_name']}-e{epoch}.ckpt"),
)
