"""Runs an ONNX graph on the CPU."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

# Each graph uses every core, so two at once would only fight over them.
_CORES = threading.Lock()


class Graph:
    def __init__(self, path: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it keeps a plan for each new input shape
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._names = [entry.name for entry in self._session.get_inputs()]

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        with _CORES:
            return list(self._session.run(None, dict(zip(self._names, inputs, strict=True))))


def load_graphs(folder: Path) -> dict[str, Graph]:
    """Load a folder's graphs side by side, each under its file's stem."""
    paths = list(folder.glob("*.onnx"))
    with ThreadPoolExecutor() as pool:
        return dict(zip((path.stem for path in paths), pool.map(Graph, paths), strict=True))


def _threads() -> int:
    """Count the physical cores that this process may use, unless OMP_NUM_THREADS says otherwise."""
    import psutil

    if (chosen := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return int(chosen)
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, max(2, psutil.cpu_count(logical=False) or 1))
