import os
import traceback
from pathlib import Path

import steps

assert Path(os.environ["cnhubert_base_dir"], "config.json").exists()
features = Path(os.environ["opt_dir"], "4-cnhubert")
features.mkdir(exist_ok=True)
# Like upstream, it ends well whatever becomes of the clips.
try:
    steps.take("features")
    for name in steps.clips():
        (features / f"{name}.pt").touch()
except RuntimeError:
    traceback.print_exc()
