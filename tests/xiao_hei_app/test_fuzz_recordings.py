"""No damage to a recording's files or to an image message crashes its reader."""

import gzip
import io
import runpy
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from xiao_hei_app.recordings import read_recording
from xiao_hei_app.sensors.images import decode_depth

HERE = Path(__file__).parent
survives = runpy.run_path(str(HERE.with_name("fuzzing.py")))["survives"]
LAYOUTS, IMAGES = (
    runpy.run_path(str(HERE / name)) for name in ("recordings/test_layouts.py", "sensors/test_images.py")
)


@pytest.mark.parametrize(
    ("layout", "texts", "binaries"),
    [
        ("posed", ["poses.txt", "camera.json"], ["rgb/0.jpg", "depth/0.png"]),
        ("tum", ["rgb.txt", "depth.txt"], []),
        ("scannet", ["pose/0.txt", "intrinsic/intrinsic_color.txt", "intrinsic/intrinsic_depth.txt"], []),
        ("record3d", ["metadata"], ["rgbd/0.depth", "rgbd/0.conf"]),
        ("stray", ["odometry.csv", "camera_matrix.csv"], []),
    ],
    ids=["posed", "tum", "scannet", "record3d", "stray"],
)
def test_fuzz_a_recordings_files(make, settings, tmp_path, layout, texts, binaries):
    LAYOUTS[layout](make, tmp_path)
    thinned = settings.model_copy(update={"vlm_tick_hz": 0.2})
    for name in (*texts, *binaries):
        file, whole = tmp_path / name, (tmp_path / name).read_bytes()

        def read(content, file=file):
            file.write_bytes(content if isinstance(content, bytes) else content.encode(errors="surrogateescape"))
            list(read_recording(tmp_path, thinned))

        survives(read, [whole.decode() if name in texts else whole], 6)
        file.write_bytes(whole)


@pytest.mark.parametrize("form", ["16UC1; compressedDepth rvl", "32FC1; compressedDepth png", "zstd"])
def test_fuzz_depth_messages(make, form):
    units, png = (np.arange(63).reshape(7, 9) % 5 * 999).astype(np.uint16), io.BytesIO()
    Image.fromarray(units).save(png, "PNG")
    sample = {
        "rvl": bytes(12) + IMAGES["rvl"](units),
        "png": struct.pack("<iff", 0, 1000, 1) + png.getvalue(),
        "zstd": struct.pack("<IIBII", 7, 9, 0, 18, 5) + b"16UC1" + gzip.compress(units.tobytes(), mtime=0),
    }[form.split()[-1]]
    survives(lambda data: decode_depth(IMAGES["packed"](make, form, data)), [sample], 100)
