"""Runs Home Assistant for tests, on one address and with nothing that reaches outside.

Usage: python serve.py DIR HOST PORT [HOME]

With HOME, a file in the format of `nova eval`, that house takes the place of the demo devices.
SIGUSR1 puts its clock ten minutes ahead.
Without it, DIR/extra.yaml adds to the configuration.
"""

import json
import shutil
import signal
import sys
import time
from pathlib import Path

from aiohttp import ThreadedResolver
from homeassistant import __main__ as hass
from homeassistant import bootstrap
from homeassistant.components.http import config as http
from homeassistant.helpers import aiohttp_client


def prepare(directory: Path, home: str) -> None:
    """Lay out a configuration directory, keeping the registries and users of an earlier run."""
    storage = directory / ".storage"
    storage.mkdir(parents=True, exist_ok=True)
    here = Path(__file__).parent
    if home:
        components = "custom_components"
        shutil.copytree(here / components, directory / components, dirs_exist_ok=True)
        configuration = {"frontend": {}, "described_house": {"home": home}}
        (directory / "configuration.yaml").write_text(json.dumps(configuration))
    else:
        parts = [here / "configuration.yaml", *directory.glob("extra.yaml")]
        (directory / "configuration.yaml").write_text("".join(part.read_text() for part in parts))
    # An address stored by an earlier run would win over the one asked for now.
    (storage / "http").unlink(missing_ok=True)
    # The steps after the first user set up weather and radio services on the internet.
    if not (onboarding := storage / "onboarding").exists():
        done = {"done": ["core_config", "analytics", "integration"]}
        onboarding.write_text(json.dumps({"version": 4, "key": "onboarding", "data": done}))


def skew_clock(*_: object) -> None:
    """Set this process's clock wrong, since the machine's is shared."""
    read = time.time
    time.time = lambda: read() + 600


def main(directory: str, host: str, port: str, home: str = "") -> int:
    """Serve until stopped."""
    prepare(Path(directory), home)
    # The defaults include analytics, a marketplace and, in recovery mode, the cloud.
    bootstrap.DEFAULT_INTEGRATIONS.clear()
    bootstrap.DEFAULT_INTEGRATIONS_RECOVERY_MODE.clear()
    # An address in YAML is only on trial, and each fallback from it listens on every interface.
    http._DEFAULT_CONFIG["server_host"] = [host]
    http._DEFAULT_CONFIG["server_port"] = int(port)
    signal.signal(signal.SIGUSR1, skew_clock)
    # Its own resolver speaks multicast DNS, beyond loopback, from a first push to a phone.
    aiohttp_client._async_get_or_create_resolver = lambda _: ThreadedResolver()
    sys.argv = ["hass", "--config", directory, "--skip-pip"]
    status: int = hass.main()
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
