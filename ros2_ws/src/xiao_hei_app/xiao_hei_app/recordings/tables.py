"""Text files of numbers: poses, matrices and lists of images."""

import re
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from xiao_hei_app.recordings.files import Place, read_text
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array

POSE_COLUMNS = "seconds x y z qx qy qz qw"
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*")  # a spreadsheet's errors, such as #VALUE!, are none
_NUMBER = re.compile(r"[-+.]*\d|-?(inf|nan)$", re.IGNORECASE)
_ABSURD = 1e100  # a pose with such a number counts as lost, since its square would soon overflow
_UNIT_TOLERANCE = 0.05  # of a quaternion's length or a rotation's axes: far more than rounding explains


@dataclass(frozen=True)
class Row:
    file: Place
    line: int
    cells: list[str]

    def fault(self, what: str) -> InputError:
        return InputError(f"{self.file}, line {self.line}: {what}")

    def expect(self, columns: str) -> None:
        if len(self.cells) != len(columns.split()):
            raise self.fault(f"it has {len(self.cells)} values; write `{columns}`, with decimal points")

    def number(self, column: int) -> float:
        try:
            return float(self.cells[column])
        except ValueError:
            raise self.fault(f"{self.cells[column]!r} is not a number; write one such as -1.25, or nan") from None

    def stamp(self, column: int = 0) -> float:
        if not np.isfinite(stamp := self.number(column)):
            raise self.fault(f"the time is {stamp}; give it in seconds")
        return stamp


def read_rows(file: Place) -> list[Row]:
    """Cells part at spaces, commas or semicolons. Comments and empty lines are left out."""
    lines = enumerate(read_text(file).splitlines(), start=1)
    rows = [Row(file, number, re.findall(r'[^\s,;"]+', _COMMENT.sub("", line))) for number, line in lines]
    return [row for row in rows if row.cells]


def split_heading(file: Place) -> tuple[list[str], list[Row]]:
    """The columns' names, if a line gives them, and the rows from the first that holds numbers."""
    rows = read_rows(file)
    start = next((index for index, row in enumerate(rows) if _holds_numbers(row)), None)
    if start is None:
        raise InputError(f"{file} holds no row of numbers; export it again")
    return [cell.lower() for cell in rows[start - 1].cells] if start else [], rows[start:]


def _holds_numbers(row: Row) -> bool:
    """Also one whose first value is spoilt, which must not pass for a heading."""
    numeric = [bool(_NUMBER.match(cell)) for cell in row.cells]
    return numeric[0] or 2 * sum(numeric) > len(numeric)


def read_matrix(file: Place) -> Array:
    """3x3 or 4x4."""
    values = [row.number(column) for row in split_heading(file)[1] for column in range(len(row.cells))]
    if len(values) not in (9, 16):
        raise InputError(f"{file} holds {len(values)} numbers; write a 3x3 or 4x4 matrix, with decimal points")
    return np.reshape(values, (3, 3) if len(values) == 9 else (4, 4))


def read_pose_matrix(file: Place) -> Array:
    pose = read_matrix(file)
    if not (np.abs(pose) < _ABSURD).all() or not pose.any():
        return np.full((4, 4), np.nan)
    turn = pose[:3, :3]
    if len(pose) != 4 or np.abs(turn.T @ turn - np.eye(3)).max() > _UNIT_TOLERANCE or pose[3, :3].any():
        raise InputError(f"{file} is no rigid 4x4 transform; write the camera's pose in the world, row by row")
    return pose


def read_poses(file: Place) -> tuple[Array, Array]:
    """Stamps and poses, from lines of `POSE_COLUMNS`, or of the columns that a heading names, among any others."""
    (heading, rows), names = split_heading(file), POSE_COLUMNS.split()
    heading = [name.removeprefix("t") if name in ("tx", "ty", "tz") else name for name in heading]
    others = [name for name in heading if name not in names[1:]]
    times = [name for name in others if len(others) == 1 or re.match(r"t$|sec|time|stamp", name)]
    if len(times) == 1 and set(names[1:]) < set(heading):
        names[0] = times[0]
    else:
        heading = names
    order = [heading.index(name) for name in names]
    for row in rows:
        row.expect(" ".join(heading))
    values = np.array([[row.number(column) for column in order[1:]] for row in rows])
    return np.array([row.stamp(order[0]) for row in rows]), poses_of(values[:, :3], values[:, 3:], file)


def poses_of(positions: Array, quaternions: Array, file: Place) -> Array:
    """(n, 4, 4); NaN where the numbers are not finite or the quaternion is zero, as when tracking is lost."""
    lengths = np.linalg.norm(quaternions.clip(-_ABSURD, _ABSURD), axis=1)
    known = (np.abs(np.hstack([positions, quaternions])) < _ABSURD).all(axis=1) & (lengths > 0)
    if len(odd := np.flatnonzero(known & (np.abs(lengths - 1) > _UNIT_TOLERANCE))):
        raise InputError(
            f"{file}: the quaternion of pose {odd[0] + 1} has length {lengths[odd[0]]:.3g}, not 1; "
            "check the order of the columns"
        )
    poses = np.full((len(positions), 4, 4), np.nan)
    if known.any():
        poses[known] = np.eye(4)
        poses[known, :3, :3], poses[known, :3, 3] = Rotation.from_quat(quaternions[known]).as_matrix(), positions[known]
    return poses
