"""SigLIP, which takes a second look at single objects: int8 ONNX on the CPU."""
