"""As much of PyTorch as Nova itself touches."""

from types import SimpleNamespace

cuda = SimpleNamespace(is_available=lambda: True)
distributed = SimpleNamespace(init_process_group=None)
multiprocessing = SimpleNamespace()
