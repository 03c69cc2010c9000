"""This machine in words that identify no one."""

import os
import platform
import re
import sys
from functools import cache
from pathlib import Path


@cache
def _processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    name = named[1] if named else platform.processor() or platform.machine()
    return f"{name}, {os.cpu_count()} cores, {platform.system()}"


def describe_hardware() -> str:
    torch = sys.modules.get("torch")
    if torch and torch.cuda.is_initialized():
        return f"{torch.cuda.get_device_name()} with {_processor()}"
    return _processor()
