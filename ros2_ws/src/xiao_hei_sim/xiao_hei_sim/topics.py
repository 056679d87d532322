"""Where both simulators publish the sensors of an RGB-D robot."""

COLOR_TOPIC, DEPTH_TOPIC, SCAN_TOPIC = "camera/color/image_raw", "camera/depth/image_raw", "scan"
