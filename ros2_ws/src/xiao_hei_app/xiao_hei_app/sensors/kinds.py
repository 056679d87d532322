"""The message types that are read, and turning their bytes into messages with no ROS."""

from collections.abc import Mapping

from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from xiao_hei_app.sensors.headers import Message

IMAGE, COMPRESSED = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
INFO, SCAN, TF = "sensor_msgs/msg/CameraInfo", "sensor_msgs/msg/LaserScan", "tf2_msgs/msg/TFMessage"
CLOUD, ODOMETRY = "sensor_msgs/msg/PointCloud2", "nav_msgs/msg/Odometry"
FFMPEG, FOXGLOVE = "ffmpeg_image_transport_msgs/msg/FFMPEGPacket", "foxglove_msgs/msg/CompressedVideo"
REALSENSE = "realsense2_camera_msgs/msg/RGBD"
PICTURES = (IMAGE, COMPRESSED, FFMPEG, FOXGLOVE)
BUNDLES = ("rtabmap_msgs/msg/RGBDImage", "rtabmap_ros/msg/RGBDImage", REALSENSE)  # colour, depth and intrinsics in one
CAMERAS = (*PICTURES, *BUNDLES)
_STAMPED = ("PoseWithCovarianceStamped", "PoseStamped", "TransformStamped")
POSES = (ODOMETRY, *(f"geometry_msgs/msg/{name}" for name in _STAMPED))

_HEADER, _INFOS = "std_msgs/Header header", f"{INFO} rgb_camera_info; {INFO} depth_camera_info"
_IMAGES = f"{IMAGE} rgb; {IMAGE} depth"
_RTABMAP = {
    "Point2f": "float32 x; float32 y",
    "Point3f": "float32 x; float32 y; float32 z",
    "KeyPoint": "Point2f pt; float32 size; float32 angle; float32 response; int32 octave; int32 class_id",
    "GlobalDescriptor": f"{_HEADER}; int32 type; uint8[] info; uint8[] data",
    "RGBDImage": f"{_HEADER}; {_INFOS}; {_IMAGES}; {COMPRESSED} rgb_compressed; {COMPRESSED} depth_compressed; "
    "KeyPoint[] key_points; Point3f[] points; uint8[] descriptors; GlobalDescriptor global_descriptor",
}
# For live topics, and for bags from before ROS 2 Iron, which carry no definitions.
_FIELDS = {
    FFMPEG: f"{_HEADER}; int32 width; int32 height; string encoding; uint64 pts; uint8 flags; bool is_bigendian; "
    "uint8[] data",
    FOXGLOVE: "builtin_interfaces/Time timestamp; string frame_id; uint8[] data; string format",
    REALSENSE: f"{_HEADER}; {_INFOS}; {_IMAGES}",
    **{f"rtabmap_{end}/msg/{name}": fields for end in ("msgs", "ros") for name, fields in _RTABMAP.items()},
}


class Types:
    """The standard messages have one layout in every ROS 2 release. For the others, `definitions` come first."""

    def __init__(self, definitions: Mapping[str, str] | None = None) -> None:
        self.store = get_typestore(Stores.ROS2_JAZZY)
        self._texts = {kind: fields.replace("; ", "\n").replace("/msg/", "/") for kind, fields in _FIELDS.items()}
        self._texts |= {kind: text for kind, text in (definitions or {}).items() if text}

    def learn(self, kind: str) -> None:
        """Make `kind` known to the store, with the rest of its package."""
        if kind not in self.store.types:
            package = kind.partition("/")[0]
            fellows = [name for name in _FIELDS if name.startswith(f"{package}/")]
            parsed = [get_types_from_msg(self._texts[name], name) for name in (*fellows, kind)]
            known = self.store.types
            self.store.register({name: each for types in parsed for name, each in types.items() if name not in known})

    def read(self, data: bytes, kind: str) -> Message:
        """A video packet of either package comes as a `CompressedImage` whose format names the codec."""
        self.learn(kind)
        message: Message = self.store.deserialize_cdr(data, kind)
        new = self.store.types
        if kind == FFMPEG:
            return new[COMPRESSED](message.header, f"video {message.encoding}", message.data)
        if kind == FOXGLOVE:
            header = new["std_msgs/msg/Header"](message.timestamp, message.frame_id)
            return new[COMPRESSED](header, f"video {message.format}", message.data)
        return message
