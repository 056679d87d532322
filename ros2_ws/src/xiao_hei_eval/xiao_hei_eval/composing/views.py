"""Where a reference solution stands to see one thing well, or the whole home."""

import math

import numpy as np
import shapely

from xiao_hei_core.geometry import Array, Pose2D, invert, transform_points
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_eval.composing.site import Redraw, thinned
from xiao_hei_eval.harnesses.referee import tool_camera
from xiao_hei_eval.tasks.coverage import Coverage, Look
from xiao_hei_sim import World
from xiao_hei_sim.bodies import Body
from xiao_hei_sim.homes import Home, Piece

VIEWS_TRIED, SAMPLES = 60, 16
FRAMED = 0.85  # of the image: a base stops a little off, and what is at the edge would be cut
LEAST_SHOWN = 0.12  # of a thing's outline; a chair's is mostly air
SPOT_SPACING_M, HEADINGS = 0.7, 12
SAME_SPOT = 1.6  # a turn is cheaper than a drive
SPARE = 0.04  # of coverage, beyond what is asked for

_DRAW = """
# draw CATEGORY X Y Z LENGTH WIDTH HEIGHT YAW: observe, draw round where that box shows, and print the id that it gets.
draw() {{
  read -r seen pose < <(robo observe --get source_observation_id --get=robot_pose.{{x,y,yaw}})
  pixels=$(echo "$pose ${{*:2}}" | LC_ALL=C awk '{{
    left = top = 1e9; right = bottom = -1e9
    for (corner = 0; corner < 8; corner++) {{
      a = (corner % 2 - 0.5) * $7; b = (int(corner / 2) % 2 - 0.5) * $8
      x = $4 + a * cos($10) - b * sin($10) - $1; y = $5 + a * sin($10) + b * cos($10) - $2
      ahead = x * cos($3) + y * sin($3); up = $6 + (int(corner / 4) - 0.5) * $9 - {height:.2f}
      depth = ahead * cos({tilt:.4f}) + up * sin({tilt:.4f}); if (depth < 0.05) depth = 0.05
      u = {camera.cx} + {camera.fx:.1f} * (x * sin($3) - y * cos($3)) / depth
      v = {camera.cy} + {camera.fy:.1f} * (ahead * sin({tilt:.4f}) - up * cos({tilt:.4f})) / depth
      if (u < left) left = u; if (u > right) right = u; if (v < top) top = v; if (v > bottom) bottom = v
    }}
    if (left < 2) left = 2; if (right > {right}) right = {right}
    if (top < 2) top = 2; if (bottom > {bottom}) bottom = {bottom}
    printf "%d, %d, %d, %d", left, top, right - left + 1, bottom - top + 1
  }}')
  robo declare_visual_candidates "$seen" --id \\
    "[{{\\"category\\": \\"$1\\", \\"image_region\\": {{\\"type\\": \\"bbox\\", \\"value\\": [$pixels]}}}}]"
}}"""


def drawing_function(body: Body) -> str:
    """For a solution that gets only pictures. It works from the pose that the robot reports, so it holds in Gazebo."""
    camera, tilt = tool_camera(body), math.asin(body.camera_mount[2, 2])
    return _DRAW.format(camera=camera, tilt=tilt, height=body.height, right=camera.width - 3, bottom=camera.height - 3)


def best_views(world: World, piece: Piece, points: Array) -> list[Pose2D]:
    """Poses, at some of the points, from which a piece shows; first that from which most does, and large."""
    camera, ideal = tool_camera(world.body), min(2.2, 0.9 + 0.8 * max(piece.size))
    gaps = shapely.distance(piece.box.footprint, shapely.points(points))
    scores: dict[Pose2D, float] = {}
    for index in np.argsort(np.abs(gaps - ideal), kind="stable")[:VIEWS_TRIED]:
        x, y = points[index]
        pose = Pose2D(x, y, Pose2D(x, y).bearing_to(piece.base))
        eye = pose.matrix() @ world.body.camera_mount
        corners = camera.project(transform_points(invert(eye), piece.box.corners()))
        if np.isnan(corners).any():
            continue
        outline, middle = shapely.multipoints(corners).convex_hull, np.array([camera.cx, camera.cy])
        framed = outline.intersection(shapely.box(*middle * (1 - FRAMED), *middle * (1 + FRAMED)))
        if framed.area == 0:
            continue
        share = (world.render_ids(_zoomed(camera, *framed.bounds), eye) == piece.object_id).mean()
        if (shown := share * framed.envelope.area / outline.area) >= LEAST_SHOWN:
            scores[pose] = shown + 2 * framed.area / outline.area - 0.4 * abs(gaps[index] - ideal)
    if not scores:
        raise Redraw(f"the {piece.label} shows from nowhere")
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _zoomed(camera: Pinhole, left: float, top: float, right: float, bottom: float) -> Pinhole:
    """A few rays through one part of the image."""
    across, down = SAMPLES / (right - left), SAMPLES / (bottom - top)
    cx, cy = (camera.cx - left) * across - 0.5, (camera.cy - top) * down - 0.5
    return Pinhole(SAMPLES, SAMPLES, camera.fx * across, camera.fy * down, cx, cy)


def covering_looks(home: Home, points: Array, camera: Pinhole) -> list[Pose2D]:
    """Greedily: again and again, the pose that shows most of what is still unseen."""
    coverage, spots = Coverage(home), thinned(points, SPOT_SPACING_M)
    seen = np.zeros(len(coverage.spots), bool)
    poses = [Pose2D(x, y, turn * math.tau / HEADINGS - math.pi) for x, y in spots for turn in range(HEADINGS)]
    shows = np.array([coverage.framed(Look(pose, 0.95 * camera.horizontal_fov)) for pose in poses])
    shows &= np.repeat([coverage.in_sight(spot, ~seen) for spot in spots], HEADINGS, axis=0)
    chosen, favour = [], np.ones((len(spots), HEADINGS))
    while lack := coverage.lack(seen, SPARE):
        if not (gains := shows[:, ~seen].sum(axis=1) * favour.ravel()).any():
            raise Redraw(f"at best {lack}")
        best = int(gains.argmax())
        chosen.append(poses[best])
        seen, favour[best // HEADINGS] = seen | shows[best], SAME_SPOT
    return chosen
