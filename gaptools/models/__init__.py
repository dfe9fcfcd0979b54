"""Inference for the gap models on ONNX Runtime. Nothing here imports torch."""
