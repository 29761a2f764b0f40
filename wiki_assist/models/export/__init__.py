"""Converts PyTorch models to int8 ONNX graphs, in a process of its own."""
