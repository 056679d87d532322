"""From frames and their detections to tracked objects and rooms."""
