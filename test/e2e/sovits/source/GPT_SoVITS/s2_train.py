import json
import sys
from pathlib import Path

import steps

config = json.loads(Path(sys.argv[sys.argv.index("--config") + 1]).read_bytes())
assert config["train"]["fp16_run"] is False
steps.fit(
    "sovits",
    config["train"]["epochs"],
    Path(config["data"]["exp_dir"], "logs_s2_v2", "G_233333333333.pth"),
    lambda epoch: Path(config["save_weight_dir"], f"{config['name']}_e{epoch}_s{50 * epoch}.pth"),
)
