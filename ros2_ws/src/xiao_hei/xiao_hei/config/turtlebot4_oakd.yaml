# For the robot itself: merge these into turtlebot4_bringup's oakd_pro.yaml or oakd_lite.yaml.
# They turn depth on, at 640x360 and 6 Hz. That is 22 Mbit/s before compression, where 1280x720 at 30 Hz is 442.
/oakd:
  ros__parameters:
    camera: {i_pipeline_type: RGBD}
    rgb: {i_fps: 6.0, i_isp_num: 1, i_isp_den: 3, i_width: 640, i_height: 360}  # depth is aligned to this size
    left: {i_fps: 6.0}
    right: {i_fps: 6.0}
    stereo: {i_low_bandwidth: false}  # that encoder would cut depth to 8 bits
