"""OWL-ViT: int8 ONNX on the CPU, torch on CUDA."""
