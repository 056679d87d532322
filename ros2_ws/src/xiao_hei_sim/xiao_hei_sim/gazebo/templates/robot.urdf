<?xml version="1.0"?>
{% set wheel_radius, track, right_angle = 0.06, 0.27, 1.5707963 %}
{% macro inertial(mass, inertia, z=0) %}
<inertial><origin xyz="0 0 {{ z }}"/><mass value="{{ mass }}"/><inertia ixx="{{ inertia }}" iyy="{{ inertia }}" izz="{{ inertia }}" ixy="0" ixz="0" iyz="0"/></inertial>
{%- endmacro %}
{% macro not_for_laser(link) %}
<gazebo reference="{{ link }}"><visual><visibility_flags>{{ for_cameras }}</visibility_flags></visual></gazebo>
{%- endmacro %}
{% macro lens(camera, near) %}
<horizontal_fov>{{ camera.horizontal_fov | numbers }}</horizontal_fov>
        <image><width>{{ camera.width }}</width><height>{{ camera.height }}</height></image>
        <clip><near>{{ near }}</near><far>30</far></clip>
{%- endmacro %}
<robot name="{{ ROBOT }}">
  <material name="black"><color rgba="0.1 0.1 0.1 1"/></material>

  <link name="base_link">
    {{ inertial(25, 0.5, 0.08) }}
    <visual><origin xyz="0 0 0.1"/><geometry><cylinder radius="{{ body.radius }}" length="0.14"/></geometry><material name="black"/></visual>
    <visual><origin xyz="0 0 {{ (body.height + 0.05) / 2 }}"/><geometry><cylinder radius="0.02" length="{{ body.height - 0.15 }}"/></geometry><material name="black"/></visual>
    <collision>
      <origin xyz="0 0 {{ (body.height + clearance) / 2 }}"/>
      <geometry><cylinder radius="{{ body.radius }}" length="{{ body.height - clearance }}"/></geometry>
    </collision>
  </link>
  {{ not_for_laser("base_link") }}

  {% for side, sign in (("left", 1), ("right", -1)) %}
  <link name="{{ side }}_wheel">
    {{ inertial(1, 0.002) }}
    <visual><origin rpy="{{ right_angle }} 0 0"/><geometry><cylinder radius="{{ wheel_radius }}" length="0.03"/></geometry><material name="black"/></visual>
    <!-- A sphere meets the floor in one point, so that the track is as wide as odometry takes it to be. -->
    <collision><geometry><sphere radius="{{ wheel_radius }}"/></geometry></collision>
  </link>
  <joint name="{{ side }}_wheel_joint" type="continuous">
    <parent link="base_link"/><child link="{{ side }}_wheel"/>
    <origin xyz="0 {{ sign * track / 2 }} {{ wheel_radius }}"/><axis xyz="0 1 0"/>
  </joint>
  {{ not_for_laser(side ~ "_wheel") }}
  {% endfor %}

  {% for end, sign in (("front", 1), ("rear", -1)) %}
  <link name="{{ end }}_caster">
    {{ inertial(0.1, 0.0001) }}
    <collision><geometry><sphere radius="0.03"/></geometry></collision>
  </link>
  <!-- A hair above the floor, so that the wheels carry the weight. -->
  <joint name="{{ end }}_caster_joint" type="fixed">
    <parent link="base_link"/><child link="{{ end }}_caster"/><origin xyz="{{ sign * 0.16 }} 0 0.0302"/>
  </joint>
  <gazebo reference="{{ end }}_caster"><mu1>0</mu1><mu2>0</mu2></gazebo>
  {% endfor %}

  <link name="laser"/>
  <joint name="laser_joint" type="fixed">
    <parent link="base_link"/><child link="laser"/><origin xyz="{{ laser_position | numbers }}"/>
  </joint>

  <link name="camera_link">
    {{ inertial(0.05, 0.0001) }}
    <visual><origin xyz="-0.03 0 0"/><geometry><box size="0.03 0.12 0.03"/></geometry><material name="black"/></visual>
  </link>
  {{ not_for_laser("camera_link") }}
  {% if body.has_arm %}
  <link name="neck">{{ inertial(0.05, 0.0001) }}</link>
  <joint name="pan" type="revolute">
    <parent link="base_link"/><child link="neck"/><origin xyz="0 0 {{ body.height }}"/><axis xyz="0 0 1"/>
    <limit lower="{{ (-max_pan - 0.1) | numbers }}" upper="{{ (max_pan + 0.1) | numbers }}" effort="20" velocity="50"/>
  </joint>
  <joint name="tilt" type="revolute">
    <parent link="neck"/><child link="camera_link"/><origin rpy="0 {{ pitch | numbers }} 0"/><axis xyz="0 -1 0"/>
    <limit lower="{{ (-max_tilt - 0.1) | numbers }}" upper="{{ (max_tilt + 0.1) | numbers }}" effort="20" velocity="50"/>
  </joint>
  {% else %}
  <joint name="camera_joint" type="fixed">
    <parent link="base_link"/><child link="camera_link"/><origin xyz="0 0 {{ body.height }}" rpy="0 {{ pitch | numbers }} 0"/>
  </joint>
  {% endif %}
  <link name="camera_optical_frame"/>
  <joint name="camera_optical_joint" type="fixed">
    <parent link="camera_link"/><child link="camera_optical_frame"/><origin rpy="{{ -right_angle }} 0 {{ -right_angle }}"/>
  </joint>

  <gazebo reference="camera_link">
    <sensor name="camera" type="rgbd_camera">
      <topic>/camera</topic>
      <update_rate>{{ rates["/camera/image"] }}</update_rate>
      <gz_frame_id>camera_optical_frame</gz_frame_id>
      <camera>
        {{ lens(body.camera, 0.05) }}
        <depth_camera><clip><near>{{ sensors.DEPTH_RANGE_M[0] }}</near><far>{{ sensors.DEPTH_RANGE_M[1] }}</far></clip></depth_camera>
      </camera>
    </sensor>
  </gazebo>

  <gazebo reference="base_link">
    <sensor name="laser" type="gpu_lidar">
      <pose>{{ laser_position | numbers }} 0 0 0</pose>
      <topic>/scan</topic>
      <update_rate>{{ rates["/scan"] }}</update_rate>
      <gz_frame_id>laser</gz_frame_id>
      <lidar>
        <scan><horizontal>
          <samples>{{ sensors.LASER_ANGLES | length }}</samples>
          <min_angle>{{ sensors.LASER_ANGLES[0] | numbers }}</min_angle><max_angle>{{ sensors.LASER_ANGLES[-1] | numbers }}</max_angle>
        </horizontal></scan>
        <range><min>0.05</min><max>{{ sensors.LASER_RANGE_M }}</max></range>
        <noise><type>gaussian</type><mean>0</mean><stddev>{{ sensors.LASER_NOISE_M }}</stddev></noise>
        <visibility_mask>{{ for_laser }}</visibility_mask>
      </lidar>
    </sensor>
    <sensor name="bumper" type="contact">
      <contact><collision>base_link_collision</collision><topic>/bumper</topic></contact>
    </sensor>
    <!-- Like any sensor, it costs nothing while nobody listens. -->
    <sensor name="floor_camera" type="depth_camera">
      <pose>{{ floor_camera_pose | numbers }}</pose>
      <topic>/floor_camera</topic>
      <update_rate>{{ rates["/floor_camera"] }}</update_rate>
      <camera>
        {{ lens(floor_camera, 0.1) }}
      </camera>
    </sensor>
  </gazebo>

  <gazebo>
    <plugin filename="gz-sim-diff-drive-system" name="gz::sim::systems::DiffDrive">
      <left_joint>left_wheel_joint</left_joint>
      <right_joint>right_wheel_joint</right_joint>
      <wheel_separation>{{ track }}</wheel_separation>
      <wheel_radius>{{ wheel_radius }}</wheel_radius>
      <min_linear_acceleration>-3</min_linear_acceleration>
      <max_linear_acceleration>3</max_linear_acceleration>
      <min_angular_acceleration>-10</min_angular_acceleration>
      <max_angular_acceleration>10</max_angular_acceleration>
      <topic>/cmd_vel</topic>
      <odom_topic>/odom</odom_topic>
      <tf_topic>/tf</tf_topic>
      <frame_id>odom</frame_id>
      <child_frame_id>base_link</child_frame_id>
      <odom_publish_frequency>{{ 1 / STEP_S }}</odom_publish_frequency>
    </plugin>
    <plugin filename="gz-sim-odometry-publisher-system" name="gz::sim::systems::OdometryPublisher">
      <dimensions>3</dimensions>
      <odom_topic>/truth</odom_topic>
      <tf_topic>/truth/tf</tf_topic>
      <odom_frame>map</odom_frame>
      <robot_base_frame>base_link</robot_base_frame>
      <odom_publish_frequency>{{ 1 / STEP_S }}</odom_publish_frequency>
    </plugin>
    <plugin filename="gz-sim-joint-state-publisher-system" name="gz::sim::systems::JointStatePublisher">
      <topic>/joint_states</topic>
    </plugin>
    {% if body.has_arm %}
    {% for joint in ("pan", "tilt") %}
    <plugin filename="gz-sim-joint-position-controller-system" name="gz::sim::systems::JointPositionController">
      <joint_name>{{ joint }}</joint_name>
      <topic>/{{ joint }}</topic>
      <use_velocity_commands>true</use_velocity_commands>
      <cmd_max>50</cmd_max>
    </plugin>
    {% endfor %}
    {% endif %}
    {% if body.has_arm and hand %}
    <plugin filename="gz-sim-detachable-joint-system" name="gz::sim::systems::DetachableJoint">
      <parent_link>base_link</parent_link>
      <child_model>{{ HELD }}</child_model>
      <child_link>body</child_link>
      <attach_topic>/hand/close</attach_topic>
      <detach_topic>/hand/open</detach_topic>
      <output_topic>/hand/state</output_topic>
      <suppress_child_warning>true</suppress_child_warning>
    </plugin>
    {% endif %}
  </gazebo>
</robot>
