"""This machine in words that identify no one, and exactly enough to tell when rounding differs."""

import os
import platform
import re
import sys
from functools import cache
from pathlib import Path


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _processor() -> str:
    path = Path("/proc/cpuinfo")
    first = path.read_text().split("\n\n")[0] if path.exists() else ""
    info = dict(re.findall(r"^(.+?)\s*: (.*)$", first, re.MULTILINE))
    if "model name" not in info:
        return platform.processor() or platform.machine()
    # Cloud machines give one name to several generations, which round differently.
    return f"{info['model name']} (family {info.get('cpu family')}, model {info.get('model')})"


def describe_hardware() -> str:
    threads = os.environ.get("OMP_NUM_THREADS", "")
    count = int(threads) if threads.isdecimal() else usable_cores()
    host = f"{_processor()}, {count} thread{'s' * (count > 1)}, {platform.system()}"
    torch = sys.modules.get("torch")
    if torch and torch.cuda.is_initialized():
        return f"{torch.cuda.get_device_name()} with {host}"
    return host
