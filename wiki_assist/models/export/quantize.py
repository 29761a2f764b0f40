"""Rewrites a graph's products with weights as int8 ones.

ONNX Runtime's own dynamic quantiser takes one scale for a whole batch, so a caption would depend on
its neighbours. Here each token has its own.
"""

from functools import reduce
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

# Without VNNI the CPU adds products in 16 bits, which 8-bit weights would overflow.
WEIGHT_LIMIT = 63
MIXED_CHANNELS = 32
VOCABULARY_ROWS = 10_000
"""A table with more rows holds tokens. Smaller ones, such as positions, stay as they are."""
_CONTRIB = "com.microsoft"
# A Hadamard rotation spreads the few huge channels of a transformer over their neighbours. It is
# orthogonal, so turning both the input and the weights leaves their product as it was.
ROTATION = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 5) / MIXED_CHANNELS**0.5).astype("f")
_CONSTANTS = {
    "int8/rotation": ROTATION,
    "int8/blocks": np.array([-1, MIXED_CHANNELS]),
    "int8/last": np.array([-1]),
    "int8/tiny": np.array(1e-12, np.float32),
    "int8/step": np.array(1 / 127, np.float32),
    "int8/zero": np.array(128, np.uint8),
}


def quantize(model: onnx.ModelProto) -> None:
    graph = model.graph
    matrices = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    weights = {name: m for name, m in matrices.items() if m.dims[0] % MIXED_CHANNELS == 0}
    nodes: list[onnx.NodeProto] = []
    added: dict[str, NDArray[Any]] = dict(_CONSTANTS)
    prepared: set[str] = set()
    for node in graph.node:
        table = matrices.get(node.input[0]) if node.op_type == "Gather" else None
        if table and table.dims[0] > VOCABULARY_ROWS:
            nodes += _int8_lookup(node, numpy_helper.to_array(table), added)
            continue
        if node.op_type != "MatMul" or node.input[1] not in weights:
            nodes.append(node)
            continue
        (x, w), y = node.input, node.output[0]
        if x not in prepared:
            prepared.add(x)
            nodes += _token_quantizer(x)
        added[f"{w}/int8"], added[f"{w}/scale"] = _int8(numpy_helper.to_array(weights[w]))
        inputs = [f"{x}/int8", f"{w}/int8", "int8/step", f"{w}/scale", "int8/zero"]
        nodes += [
            helper.make_node("MatMulIntegerToFloat", inputs, [f"{y}/unit"], domain=_CONTRIB),
            helper.make_node("Mul", [f"{y}/unit", f"{x}/scale"], [y]),
        ]
    used = {name for node in nodes for name in node.input}
    kept = [tensor for tensor in graph.initializer if tensor.name in used]
    kept += [numpy_helper.from_array(array, name) for name, array in added.items() if name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))
    model.opset_import.append(helper.make_opsetid(_CONTRIB, 1))


def _int8_lookup(
    node: onnx.NodeProto, table: NDArray[Any], added: dict[str, NDArray[Any]]
) -> list[onnx.NodeProto]:
    """Store a table of embeddings in a quarter of the room, with a scale for each row."""
    (name, tokens), y = node.input, node.output[0]
    scale = np.maximum(np.abs(table).max(1, keepdims=True), 1e-12) / 127
    added[f"{name}/int8"], added[f"{name}/scale"] = (table / scale).round().astype(np.int8), scale
    return [
        helper.make_node("Gather", [f"{name}/int8", tokens], [f"{y}/int8_rows"]),
        helper.make_node("Gather", [f"{name}/scale", tokens], [f"{y}/row_scales"]),
        helper.make_node("Cast", [f"{y}/int8_rows"], [f"{y}/rows"], to=onnx.TensorProto.FLOAT),
        helper.make_node("Mul", [f"{y}/rows", f"{y}/row_scales"], [y]),
    ]


def _token_quantizer(x: str) -> list[onnx.NodeProto]:
    steps = [
        ("Shape", [x], "shape"),
        ("Reshape", [x, "int8/blocks"], "blocks"),
        ("MatMul", [f"{x}/blocks", "int8/rotation"], "turned_blocks"),
        ("Reshape", [f"{x}/turned_blocks", f"{x}/shape"], "turned"),
        ("Abs", [f"{x}/turned"], "size"),
        ("ReduceMax", [f"{x}/size", "int8/last"], "peak"),
        ("Add", [f"{x}/peak", "int8/tiny"], "scale"),
        ("Div", [f"{x}/turned", f"{x}/scale"], "unit_range"),
        ("QuantizeLinear", [f"{x}/unit_range", "int8/step", "int8/zero"], "int8"),
    ]
    return [helper.make_node(kind, inputs, [f"{x}/{output}"]) for kind, inputs, output in steps]


def _int8(weight: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    blocks = weight.reshape(-1, MIXED_CHANNELS, weight.shape[1])
    turned = (ROTATION.T @ blocks).reshape(weight.shape)
    scale = np.maximum(np.abs(turned).max(0), 1e-12) / WEIGHT_LIMIT
    return (turned / scale).round().astype(np.int8), scale.astype(np.float32)
