import os
from pathlib import Path

import steps

assert Path(os.environ["pretrained_s2G"]).exists()
steps.take("tokens")
table = Path(os.environ["opt_dir"], f"6-name2semantic-{os.environ['i_part']}.tsv")
table.write_text("\n".join(f"{name}\t1 2 3" for name in steps.clips()))
