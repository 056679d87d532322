"""Records as plain columns, for formats that hold only numbers and text."""

from xiao_hei_core.scene.model import Room, Scene, SceneObject, Viewpoint

EXPORT_VERSION = 1
Columns = dict[str, str | float | int | None]


def about(scene: Scene) -> Columns:
    return {
        "xiao_hei_export": EXPORT_VERSION,
        "frame": scene.frame,
        "floor_z": scene.floor_z,
        "detector": scene.detector,
    }


def columns_of(record: SceneObject | Room | Viewpoint) -> Columns:
    if isinstance(record, Room):
        outline = ", ".join(f"{x} {y}" for x, y in (*record.outline, record.outline[0]))
        return {"room_id": record.room_id, "label": record.name, "outline": f"POLYGON (({outline}))"}
    place: Columns = {**dict(zip("xyz", map(float, record.position), strict=True)), "yaw": float(record.yaw)}
    if isinstance(record, Viewpoint):
        return {"viewpoint_id": record.viewpoint_id, **place, "stamp": float(record.stamp)}
    return {
        "object_id": record.object_id,
        "label": record.label,
        "name": record.name,
        **place,
        **dict(zip(("size_x", "size_y", "size_z"), map(float, record.size), strict=True)),
        "color": record.color,
        "color_rgb": record.color_rgb and "#{:02x}{:02x}{:02x}".format(*record.color_rgb),
        "confidence": float(record.confidence),
        "sightings": record.sightings,
        "last_seen": record.last_seen,
    }


def given(columns: Columns) -> Columns:
    return {name: value for name, value in columns.items() if value is not None}
