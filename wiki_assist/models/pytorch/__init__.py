"""The networks in PyTorch, for GPUs, conversion and training."""
