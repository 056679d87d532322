"""Checks of a live robot: what `launch robot` would find, with the cure for what would stop it."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from xiao_hei.launching.arguments import LaunchOptions
from xiao_hei.nodes.probe import Arrivals, Probe
from xiao_hei.wording import Finding
from xiao_hei_app.nodes.process import open_process
from xiao_hei_app.options import AppOptions
from xiao_hei_app.sensors.kinds import CAMERAS, INFO, SCAN, TF
from xiao_hei_app.sensors.pulse import LATE_SHARE
from xiao_hei_app.sensors.rgbd import RgbdAssembler
from xiao_hei_app.sensors.survey import is_static
from xiao_hei_core.settings import Settings

MAX_SKEW_S = 0.5  # latency included; beyond it, Nav2's transform tolerances fail and answers carry wrong times
SLOWEST_CAMERA_HZ = 0.9
_FIND = "check ROS_DOMAIN_ID, RMW_IMPLEMENTATION, ROS_AUTOMATIC_DISCOVERY_RANGE and any discovery server"
_LOSS = (
    "over Wi-Fi name its compressed topic or lower its resolution and rate; "
    "with Fast DDS give its driver our fastdds.xml, and with Cyclone DDS raise net.core.rmem_max to 16777216"
)


def examine_robot(
    launch: LaunchOptions, options: AppOptions, settings: Settings, seconds: float, expected: bool
) -> Iterator[Finding]:
    """Unless a robot is `expected`, it is no fault that there is none."""
    simulated = f"use_sim_time:={str(bool(launch.use_sim_time)).lower()}"
    arguments = ["--ros-args", "-r", f"__ns:=/{launch.namespace.strip('/')}", "-p", simulated]
    if launch.nav2:  # which brings the map frame with it
        options = options.model_copy(update={"map_frame": None})
    with open_process("xiao_hei_doctor", arguments) as process:
        probe = Probe(process, options, settings)
        probe.listen(seconds)
        published = probe.published()
        if not any(expected or kind in (*CAMERAS, SCAN, TF) for kind in published.values()):
            yield Finding("robot", "failed" if expected else "absent", f"none is to be heard; if one runs, {_FIND}")
            return
        if options.profile == "nav2" and any(topic.endswith("/registered_scan") for topic in published):
            yield Finding("profile", "absent", "if this is the CMU challenge's robot, add profile:=challenge")
        for topic, kind in sorted(probe.senses.inputs.types.items()):
            if finding := _topic(probe, topic, kind, options):
                yield finding
        yield _frames(probe)
        if options.profile == "nav2":
            yield from _chains(probe, options)
        yield _clock(probe, launch)
        if options.drive:
            yield _base(probe, launch, options)


def _hertz(arrivals: Arrivals) -> float:
    span = arrivals.news[-1] - arrivals.news[0] if arrivals.news else 0.0
    return (len(arrivals.news) - 1) / span if span > 0 else 0.0


def _halting(arrivals: Arrivals, now: float, options: AppOptions) -> str | None:
    """How a stream would make the app halt the base, if it would."""
    if not arrivals.news:
        return "nothing with a new stamp comes; restart what publishes it"
    gaps = [later - earlier for earlier, later in pairwise(arrivals.news)]
    longest = max([*gaps, now - arrivals.news[-1]])
    if longest <= max(options.stale_after_s, LATE_SHARE * median(gaps or [0.0])):
        return None
    return f"it pauses for up to {longest:.1f} s, which halts the base; mend its source or link, or raise stale_after_s"


def _topic(probe: Probe, topic: str, kind: str, options: AppOptions) -> Finding | None:
    offers = [info.qos_profile for info in probe.node.get_publishers_info_by_topic(topic)]
    assembler, arrivals = probe.senses.assembler, probe.topics[topic]
    required = topic in assembler.required if assembler else kind in (*CAMERAS, SCAN)
    if not offers:
        lack = probe.senses.inputs.silence(topic, kind)
        return Finding(topic, "failed", f"{lack}; start its driver, or name another") if required else None
    qos = sorted({f"{one.reliability.name}, {one.durability.name}".lower().replace("_", " ") for one in offers})
    fault, rate = None, f"{_hertz(arrivals):.1f} Hz" if len(arrivals.news) > 1 else f"messages: {arrivals.count}"
    if kind in CAMERAS and len(arrivals.news) > 1:
        rate += f", {_hertz(arrivals) * arrivals.size * 8 / 1e6:.1f} Mbit/s"
    if kind == TF and is_static(topic) and qos != ["reliable, transient local"]:
        fault = "tf2 hears only reliable, transient local publishers here; use a static transform broadcaster"
    elif not arrivals.count and (required or kind == INFO):
        fault = f"it has a publisher, but nothing comes; check the driver and any firewall; {_LOSS}"
    elif required:
        fault = _halting(arrivals, probe.now(), options)
    if not fault and kind in CAMERAS and _hertz(arrivals) < SLOWEST_CAMERA_HZ:
        fault = f"that is too slow to explore by; {_LOSS}"
    return Finding(topic, "failed" if fault else "ok", "; ".join(filter(None, (rate, " and ".join(qos), fault))))


def _frames(probe: Probe) -> Finding:
    senses = probe.senses
    if senses.assembler is None or senses.frame is None:
        return Finding("frames", "failed", f"{senses.fault}; mend that, or name the topics and frames as for a launch")
    height, width = senses.frame.image.shape[:2]
    return Finding("frames", "ok", f"{width}x{height}, with range data and a pose in {senses.map_frame}")


def _chains(probe: Probe, options: AppOptions) -> Iterator[Finding]:
    """From the fixed frame to each sensor's, and to the base's where that is named."""
    transforms, types = probe.transforms, probe.senses.inputs.types
    frames = {each.frame for topic, each in probe.topics.items() if types.get(topic) in (*CAMERAS, SCAN)}
    fixed = probe.senses.map_frame if probe.senses.assembler else options.map_frame
    poses = probe.senses.assembler.topics.poses if isinstance(probe.senses.assembler, RgbdAssembler) else None
    for frame in sorted(filter(None, {*frames, options.base_frame})):
        chain = transforms.ancestry(frame)[::-1]
        moving = [child for _, child in transforms.moving(chain[0], frame)]
        links = (
            f"{name} ({f'{_hertz(probe.edges[name]):.0f} Hz' if name in moving else 'static'})" for name in chain[1:]
        )
        faults = [f"{name}: {fault}" for name in moving if (fault := _halting(probe.edges[name], probe.now(), options))]
        if poses and chain[0] == poses.root:
            chain[0] = f"{poses.parent} > {poses.root} (by {poses.topic})"
        elif transforms.ancestry(fixed)[-1] != chain[0] if fixed else not moving:
            faults.append(
                f"nothing joins {chain[0]} to {fixed or 'map or odom'}; {transforms.describe()}; a sensor's mount "
                "comes from robot_state_publisher, odom from the base's driver, and map from SLAM or AMCL"
            )
        yield Finding("transforms", "failed" if faults else "ok", "; ".join([" > ".join([chain[0], *links]), *faults]))


def _clock(probe: Probe, launch: LaunchOptions) -> Finding:
    if launch.use_sim_time and probe.simulated is None:
        return Finding("clock", "failed", "nothing comes on /clock; set use_sim_time:=false")
    types = probe.senses.inputs.types  # nothing reads the stamp of a CameraInfo
    ages = {topic: median(each.ages) for topic, each in probe.topics.items() if each.ages and types.get(topic) != INFO}
    # A localiser dates its transform ahead on purpose, so the edge that is nearest to our time speaks for all.
    if edges := [median(arrivals.ages) for arrivals in probe.edges.values() if arrivals.ages]:
        ages["tf"] = min(edges, key=abs)
    if not ages:
        return Finding("clock", "failed", "no stamps came to compare it with; mend the topics first")
    source, age = max(ages.items(), key=lambda each: abs(each[1]))
    ours = "this machine's clock" if probe.simulated is None else "/clock (so launch with use_sim_time:=true)"
    skew = f"the skew is {abs(age):.2f} s: stamps on {source} are {'behind' if age > 0 else 'ahead of'} {ours}"
    if abs(age) <= MAX_SKEW_S:
        return Finding("clock", "ok", skew)
    return Finding("clock", "failed", f"{skew}; keep all the robot's computers and this one in time, as with chrony")


def _base(probe: Probe, launch: LaunchOptions, options: AppOptions) -> Finding:
    check, fault = "action server" if options.profile == "nav2" else "base", probe.base.fault()
    if fault is None:
        name = probe.node.resolve_topic_name(options.navigate_action)
        return Finding(check, "ok", f"{name} is ready" if options.profile == "nav2" else "it listens for waypoints")
    if options.profile == "nav2" and fault.startswith("no "):
        if launch.nav2:
            return Finding(check, "absent", "nav2:=true will start it")
        fault += "; start Nav2, add nav2:=true, or set navigate_action or namespace"
    return Finding(check, "failed", fault)
