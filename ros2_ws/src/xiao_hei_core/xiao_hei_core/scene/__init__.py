"""From detections to a 3D scene graph, and its file format."""
