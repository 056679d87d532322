"""Messages and small bags, written without the project's own encoders."""

import io
import itertools

import av
import numpy as np
import pytest
from PIL import Image
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from scipy.spatial.transform import Rotation

from xiao_hei_core.geometry import BODY_FROM_OPTICAL, Pose2D

STORE = get_typestore(Stores.ROS2_JAZZY)
for name, fields in {
    "ffmpeg_image_transport_msgs/msg/FFMPEGPacket": "std_msgs/Header header, int32 width, int32 height, "
    "string encoding, uint64 pts, uint8 flags, bool is_bigendian, uint8[] data",
    "foxglove_msgs/msg/CompressedVideo": "builtin_interfaces/Time timestamp, string frame_id, uint8[] data, "
    "string format",
    # Shorter than today's, as early releases had it: a bag's own definition must be the one that counts.
    "rtabmap_msgs/msg/RGBDImage": "std_msgs/Header header, sensor_msgs/CameraInfo rgb_camera_info, "
    "sensor_msgs/CameraInfo depth_camera_info, sensor_msgs/Image rgb, sensor_msgs/Image depth, "
    "sensor_msgs/CompressedImage rgb_compressed, sensor_msgs/CompressedImage depth_compressed",
    "realsense2_camera_msgs/msg/RGBD": "std_msgs/Header header, sensor_msgs/CameraInfo rgb_camera_info, "
    "sensor_msgs/CameraInfo depth_camera_info, sensor_msgs/Image rgb, sensor_msgs/Image depth",
}.items():
    STORE.register(get_types_from_msg(fields.replace(", ", "\n"), name))


class Messages:
    """A robot that drives an arc. Its picture and depth at a stamp are noise seeded by that stamp."""

    WIDTH, HEIGHT, CAMERA_HEIGHT = 32, 24, 1.2
    ODOM_IN_MAP = Pose2D(1.0, -2.0, 0.3)

    def new(self, kind, *fields):
        return STORE.types[kind.replace("/", "/msg/")](*fields)

    def header(self, stamp, frame):
        return self.new(
            "std_msgs/Header", self.new("builtin_interfaces/Time", *divmod(round(stamp * 1e9), 10**9)), frame
        )

    def base_in_odom(self, stamp):
        return Pose2D(0.3 * (stamp - 100), 0.1 * (stamp - 100), 0.5 * (stamp - 100)).matrix()

    def mount(self):
        return Pose2D(0.1, 0).matrix(self.CAMERA_HEIGHT) @ BODY_FROM_OPTICAL

    def camera_pose(self, stamp):
        return self.ODOM_IN_MAP.matrix() @ self.base_in_odom(stamp) @ self.mount()

    def picture(self, stamp):
        return np.random.default_rng(round(stamp * 1000)).integers(0, 256, (self.HEIGHT, self.WIDTH, 3), np.uint8)

    def millimetres(self, stamp):
        depth = np.random.default_rng(round(stamp * 1000)).integers(500, 4000, (self.HEIGHT, self.WIDTH), np.uint16)
        depth[0, :3] = 0
        return depth

    def _rigid(self, matrix, vector):
        rotation = self.new("geometry_msgs/Quaternion", *Rotation.from_matrix(matrix[:3, :3]).as_quat())
        return self.new(vector, *matrix[:3, 3]), rotation

    def tf(self, stamp, *edges):
        items = [
            self.new(
                "geometry_msgs/TransformStamped",
                self.header(stamp, parent),
                child,
                self.new("geometry_msgs/Transform", *self._rigid(matrix, "geometry_msgs/Vector3")),
            )
            for parent, child, matrix in edges
        ]
        return self.new("tf2_msgs/TFMessage", items)

    def odometry(self, stamp, matrix, parent="map", child="sensor"):
        pose = self.new("geometry_msgs/Pose", *self._rigid(matrix, "geometry_msgs/Point"))
        still = self.new("geometry_msgs/Twist", *[self.new("geometry_msgs/Vector3", 0.0, 0.0, 0.0)] * 2)
        return self.new(
            "nav_msgs/Odometry",
            self.header(stamp, parent),
            child,
            self.new("geometry_msgs/PoseWithCovariance", pose, np.zeros(36)),
            self.new("geometry_msgs/TwistWithCovariance", still, np.zeros(36)),
        )

    def image(self, pixels, encoding, stamp=100.0, frame="optical", pad=0):
        rows = np.ascontiguousarray(pixels).view(np.uint8).reshape(len(pixels), -1)
        rows = np.pad(rows, ((0, 0), (0, pad)), constant_values=77)
        big = int(pixels.dtype.byteorder == ">")
        header = self.header(stamp, frame)
        return self.new("sensor_msgs/Image", header, *pixels.shape[:2], encoding, big, rows.shape[1], rows.ravel())

    def compressed(self, pixels, form, stamp=100.0, frame="optical", prefix=b""):
        file = io.BytesIO()
        Image.fromarray(pixels).save(file, "JPEG" if "jpeg" in form else "PNG")
        data = np.frombuffer(prefix + file.getvalue(), np.uint8)
        return self.new("sensor_msgs/CompressedImage", self.header(stamp, frame), form, data)

    def info(self, stamp=100.0, frame="optical", shrink=1):
        k = np.array([30 / shrink, 0, 16 / shrink - 0.5, 0, 30 / shrink, 12 / shrink - 0.5, 0, 0, 1])
        size = self.HEIGHT // shrink, self.WIDTH // shrink
        whole = self.new("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
        lens = "plumb_bob", np.zeros(5), k, np.eye(3).ravel(), np.zeros(12)
        return self.new("sensor_msgs/CameraInfo", self.header(stamp, frame), *size, *lens, 0, 0, whole)

    def scan(self, ranges, stamp=100.0, frame="base_link"):
        angles = 0.0, np.pi / 2 * (len(ranges) - 1), np.pi / 2
        beams = np.array(ranges, np.float32), np.zeros(0, np.float32)
        return self.new("sensor_msgs/LaserScan", self.header(stamp, frame), *angles, 0.0, 0.0, 0.1, 8.0, *beams)

    def cloud(self, columns, offsets, step, stamp=100.0, dtype="<f4", rows=1, pad=0):
        layout = np.dtype(
            {"names": list(columns), "formats": [dtype] * len(columns), "offsets": offsets, "itemsize": step}
        )
        points = np.zeros(len(next(iter(columns.values()))), layout)
        for name, values in columns.items():
            points[name] = values
        data = np.pad(points.view(np.uint8).reshape(rows, -1), ((0, 0), (0, pad)))
        code = 7 if dtype.endswith("4") else 8
        fields = [self.new("sensor_msgs/PointField", *field, code, 1) for field in zip(columns, offsets, strict=True)]
        shape = rows, len(points) // rows, fields, dtype[0] == ">", step, data.shape[1]
        return self.new("sensor_msgs/PointCloud2", self.header(stamp, "map"), *shape, data.ravel(), False)

    def organised(self, stamp, frame="optical", from_optical=None):
        """The depth at a stamp, as a cloud in `frame`."""
        z, (v, u) = np.where(self.millimetres(stamp), self.millimetres(stamp) / 1000, np.nan), np.indices((24, 32))
        points = np.stack([(u - 15.5) / 30 * z, (v - 11.5) / 30 * z, z, z / z]).reshape(4, -1)
        points = points if from_optical is None else from_optical @ points
        cloud = self.cloud(dict(zip("xyz", points, strict=False)), [0, 4, 8], 16, stamp, rows=self.HEIGHT)
        cloud.header.frame_id = frame
        return cloud

    def tinted(self, stamp):
        """A plain picture that tells its stamp, and survives a lossy codec."""
        return np.full((48, 64, 3), (40 + 30 * (stamp - 100), 200 - 30 * (stamp - 100), 90), np.uint8)

    def packets(self, stamps, encoder="libx264", options="bframes=0"):
        """The stamp and bytes of each packet of a video of `tinted` pictures, in the order in which they are sent."""
        codec = av.CodecContext.create(encoder, "w")
        codec.width, codec.height, codec.pix_fmt, codec.thread_count = 64, 48, "yuv420p", 1
        codec.options = {f"{encoder[3:]}-params": f"qp=4:scenecut=0:{options}"}
        packets = []
        for index, stamp in enumerate(stamps):
            frame = av.VideoFrame.from_ndarray(self.tinted(stamp), "rgb24")
            frame.pts = index
            packets += codec.encode(frame)
        return [(stamps[one.pts], np.frombuffer(bytes(one), np.uint8)) for one in packets + codec.encode(None)]

    def drive(self, stamps, *, slash="", with_map=True):
        """A clean recording: [topic, log time, message] for images at `stamps` and transforms at 10 Hz."""
        log = [["/tf_static", stamps[0] - 1, self.tf(0, (slash + "base_link", slash + "optical", self.mount()))]]
        for stamp in np.arange(stamps[0] - 0.23, stamps[-1] + 0.3, 0.1):
            edges = [(slash + "odom", slash + "base_link", self.base_in_odom(stamp))]
            edges += [(slash + "map", slash + "odom", self.ODOM_IN_MAP.matrix())] * with_map
            log.append(["/tf", stamp, self.tf(stamp, *edges)])
        for stamp in stamps:
            frame = slash + "optical"
            log.append(["/cam/rgb/camera_info", stamp, self.info(stamp, frame)])
            log.append(["/cam/rgb/image", stamp, self.image(self.picture(stamp), "rgb8", stamp, frame)])
            log.append(["/cam/depth/image", stamp, self.image(self.millimetres(stamp), "16UC1", stamp, frame)])
        return log

    def challenge(self, stamps, compressed=False):
        """A recording of the challenge's robot, which drives along x at 1 m/s."""
        log, point = [], {"x": [1.0], "y": [2.0], "z": [0.5]}
        for stamp in stamps:
            log.append(["/state_estimation", stamp, self.odometry(stamp, Pose2D(stamp - 100, 0).matrix(0.75))])
            log.append(["/registered_scan", stamp, self.cloud(point, [0, 4, 8], 16, stamp)])
            log.append(["/terrain_map", stamp, self.cloud(point | {"intensity": [0.3]}, [0, 4, 8, 16], 32, stamp)])
            if compressed:
                log.append(["/camera/image/compressed", stamp, self.compressed(self.picture(stamp), "png", stamp)])
            else:
                log.append(["/camera/image", stamp, self.image(self.picture(stamp)[..., ::-1], "bgr8", stamp)])
        return log


@pytest.fixture(scope="session")
def make():
    return Messages()


@pytest.fixture
def write_bag(tmp_path):
    numbers = itertools.count()

    def write(log, storage="mcap", compression=None):
        path = tmp_path / f"bag{next(numbers)}"
        writer = Writer(path, version=8, storage_plugin=StoragePlugin[storage.upper()])
        if compression:
            writer.set_compression(CompressionMode[compression.upper()], CompressionFormat.ZSTD)
        connections = {}
        with writer:
            for topic, logged, message in sorted(log, key=lambda entry: entry[1]):
                kind = message.__msgtype__
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, kind, typestore=STORE)
                writer.write(connections[topic], round((logged + 1.7e9) * 1e9), STORE.serialize_cdr(message, kind))
        return path

    return write


@pytest.fixture
def check_frames(make):
    def check(frames, stamps):
        assert [frame.stamp for frame in frames] == pytest.approx(stamps)
        for frame in frames:
            assert np.array_equal(frame.image, make.picture(frame.stamp))
            assert frame.depth.metres[1:] == pytest.approx(make.millimetres(frame.stamp)[1:] / 1000)
            assert frame.pose == pytest.approx(make.camera_pose(frame.stamp), abs=1e-6)

    return check
