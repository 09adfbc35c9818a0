"""Has upstream write its cache of pronunciations, which it does in place and without a lock."""

import importlib

from nova_speech.sovits import upstream

if __name__ == "__main__":
    upstream.enter()
    importlib.import_module("text.english")
