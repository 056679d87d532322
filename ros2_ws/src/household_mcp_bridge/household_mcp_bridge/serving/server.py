"""The tools, the skill and the map as an MCP server. The episode lives outside any connection."""

import asyncio
import base64
import io
import json
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from household_mcp_bridge.contract import Goal, Refusal
from household_mcp_bridge.entries import runtime_map
from household_mcp_bridge.household import Household, Response, as_text, refused
from household_mcp_bridge.serving.dispatcher import Dispatcher, Job
from household_mcp_bridge.skill import instructions
from household_mcp_bridge.tools.profile import SKILLS, skill_text
from household_mcp_bridge.tools.table import Tool, input_schema
from xiao_hei_core.scene.graph import with_relations
from xiao_hei_core.world.objects import LISTED
from xiao_hei_core.world.pictures import draw_world

SKILL = "household-world"
PICTURE_TOOL = "view_image"  # its reply has no structured content, beside which some clients drop an image
PROGRESS_S = 1.0
Context = ServerRequestContext[Any]
_REPLY = {
    "type": "object",
    "required": ["ok", "tool", "status"],
    "properties": {
        "ok": {"type": "boolean", "description": "False for a refusal, which has error_reason and recovery_hint."},
        "tool": {"type": "string"},
        "status": {"type": "string"},
        "completion": {"type": "object", "description": "status (ready or blocked), blockers and next_actions."},
    },
}


def _map_png(household: Household) -> bytes:
    file = io.BytesIO()
    draw_world(household.agent.world, household.session.objects.moved).save(file, "PNG")
    return file.getvalue()


_RESOURCES: dict[str, tuple[str, str, Callable[[Household], str | bytes]]] = {
    "map.png": ("image/png", "The floor plan with the waypoints, the path and the observed objects.", _map_png),
    "scene.json": (
        "application/json",
        "The scene graph: observed objects with boxes and relations, rooms and viewpoints.",
        lambda household: with_relations(household.agent.world.scene(LISTED)).model_dump_json(exclude_none=True),
    ),
    "runtime_metric_map.json": (
        "application/json",
        "The whole runtime metric map, of which metric_map gives a summary.",
        lambda household: as_text(runtime_map(household.session)),
    ),
    "keep_out_zones.json": (
        "application/json",
        "The polygons that the base stays out of, each a list of [x, y] corners in the map frame.",
        lambda household: json.dumps(household.session.world.zones),
    ),
}
_SCHEME = "xiao-hei://"


def build_server(dispatcher: Dispatcher) -> Server[Any]:
    """On the SDK's low-level server, which hands arguments over as they came, misspelt ones included."""

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_listed(tool) for tool in dispatcher.tools.values() if tool.listed])

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        job = dispatcher.call(params.name, params.arguments or {})
        try:
            reply, jpeg = await _outcome(job, context, lambda: dispatcher.starting)
        except TimeoutError:
            hint = "The robot is still starting, which the first time takes minutes. Call again."
            reply, jpeg = Response(refused(params.name, Refusal("robot_unavailable", hint)))
        content: list[Any] = [types.TextContent(type="text", text=as_text(reply))]
        if jpeg is not None:
            content.append(types.ImageContent(type="image", data=_base64(jpeg), mime_type="image/jpeg"))
        return types.CallToolResult(content=content, structured_content=None if params.name == PICTURE_TOOL else reply)

    async def list_prompts(*_: object) -> types.ListPromptsResult:
        about = "How to search, map and tidy a home with these tools, and this run's goal."
        skills = {SKILL: about} | (SKILLS if dispatcher.goal.profile else {})
        return types.ListPromptsResult(prompts=[types.Prompt(name=each, description=skills[each]) for each in skills])

    async def get_prompt(_: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name != SKILL and not (dispatcher.goal.profile and params.name in SKILLS):
            raise MCPError(types.INVALID_PARAMS, f"there is no such prompt; use {SKILL}")
        skill = instructions() if params.name == SKILL else skill_text(params.name)
        text = types.TextContent(type="text", text=f"{skill}\n## This run\n\n{_briefing(dispatcher.goal)}")
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=text)])

    async def list_resources(*_: object) -> types.ListResourcesResult:
        listed = [
            types.Resource(uri=_SCHEME + name, name=name, mime_type=kind, description=about)
            for name, (kind, about, _) in _RESOURCES.items()
        ]
        return types.ListResourcesResult(resources=listed)

    async def read_resource(context: Context, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        if (name := params.uri.removeprefix(_SCHEME)) not in _RESOURCES:
            raise MCPError(types.INVALID_PARAMS, f"no such resource; use {_SCHEME} and one of {', '.join(_RESOURCES)}")
        kind, _, reader = _RESOURCES[name]
        content = await _outcome(dispatcher.read(reader), context)
        if isinstance(content, bytes):
            blob = types.BlobResourceContents(uri=params.uri, mime_type=kind, blob=_base64(content))
            return types.ReadResourceResult(contents=[blob])
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=params.uri, mime_type=kind, text=content)]
        )

    return Server(
        "xiao-hei",
        title="Xiao Hei household robot",
        version="0.1.0",
        instructions=(
            f"You control a home robot. {_briefing(dispatcher.goal)} Begin with metric_map. Call one tool at a time. "
            "A refusal has ok false and says what to do. End with done, once completion.status is ready. "
            f"The prompt {SKILL} has the full strategy."
        ),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
        on_list_resources=list_resources if dispatcher.resources else None,
        on_read_resource=read_resource if dispatcher.resources else None,
    )


async def _outcome(job: Job, context: Context, starting: Callable[[], bool] = bool) -> Any:
    """Report progress while the robot's thread works. If this call is cancelled, so is the job."""
    outcome, ticks = asyncio.wrap_future(job.outcome), 0
    try:
        while not (await asyncio.wait([outcome], timeout=PROGRESS_S))[0]:
            ticks += 1
            if starting() and time.monotonic() > job.caller.deadline:
                raise TimeoutError
            await context.session.report_progress(ticks, message=job.caller.progress)
        if outcome.result() is None:
            raise MCPError(types.INTERNAL_ERROR, "the bridge has stopped; its log says why")
        return outcome.result()
    finally:
        job.caller.cancelled.set()


@cache
def _listed(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=tool.effect in ("reads", "looks"),
        destructive_hint=tool.effect in ("handles", "ends") or tool.name in ("do", "run_monitored_subtask"),
        idempotent_hint=tool.effect in ("reads", "ends"),
        open_world_hint=False,
    )
    return types.Tool(
        name=tool.name,
        title=tool.name.replace("_", " ").capitalize(),
        description=tool.description,
        input_schema=input_schema(tool),
        output_schema=None if tool.name == PICTURE_TOOL else _REPLY,
        annotations=hints,
    )


def _briefing(goal: Goal) -> str:
    return f"The intent is {goal.intent} and the evidence lane {goal.lane}. The operator's goal: {goal.text}"


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
