# Gazebo's topics as those of the nav2 profile, with ros_gz_bridge in place of this project's own node:
#   ros2 run ros_gz_bridge parameter_bridge --ros-args -p config_file:=ros_gz_bridge.yaml
{% macro bridge(ros, gz, ros_type, gz_type, direction="GZ_TO_ROS") %}
- ros_topic_name: {{ ros }}
  gz_topic_name: {{ gz }}
  ros_type_name: {{ ros_type }}
  gz_type_name: gz.msgs.{{ gz_type }}
  direction: {{ direction }}
{%- endmacro %}
{{ bridge("/clock", "/clock", "rosgraph_msgs/msg/Clock", "Clock") }}
{% for topic, source in ((color, "/camera/image"), (depth, "/camera/depth_image")) %}
{{ bridge(topic, source, "sensor_msgs/msg/Image", "Image") }}
{{ bridge(topic.rpartition("/")[0] ~ "/camera_info", "/camera/camera_info", "sensor_msgs/msg/CameraInfo", "CameraInfo") }}
{% endfor %}
{{ bridge(scan, "/scan", "sensor_msgs/msg/LaserScan", "LaserScan") }}
{{ bridge("odom", "/odom", "nav_msgs/msg/Odometry", "Odometry") }}
{{ bridge("tf", "/tf", "tf2_msgs/msg/TFMessage", "Pose_V") }}
{{ bridge("joint_states", "/joint_states", "sensor_msgs/msg/JointState", "Model") }}
{{ bridge("cmd_vel", "/cmd_vel", "geometry_msgs/msg/Twist", "Twist", "ROS_TO_GZ") }}
{%- if body.has_arm %}
{% for joint in ("pan", "tilt") %}

{{ bridge(joint, "/" ~ joint, "std_msgs/msg/Float64", "Double", "ROS_TO_GZ") }}
{%- endfor %}
{% endif %}
