"""Trains gap models and exports them to ONNX."""
