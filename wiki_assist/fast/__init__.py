"""The CPU fast path: models converted once to int8 ONNX graphs, and the runtime for them."""
