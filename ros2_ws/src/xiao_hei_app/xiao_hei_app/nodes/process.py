"""What every node's process does: start ROS, read parameters, log, and end cleanly on a signal."""

import logging
import math
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import rclpy
from pydantic import BaseModel
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor, TimeoutException
from rclpy.logging import LoggingSeverity
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from xiao_hei_app.nodes.middleware import middleware_settings
from xiao_hei_app.options import SomeOptions, as_parameters, read_options
from xiao_hei_app.parameters.choosing import values_for
from xiao_hei_app.parameters.command_line import typed_parameters
from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import Settings, load_settings
from xiao_hei_core.terminal import guard_output, printable

LONGEST_WAIT_S = 0.25  # Python sees a signal only between waits
SWITCH_S = 0.001  # a callback gives up the interpreter a dozen times, and by default waits 5 ms for each turn
JOIN_S = 2.0
_OUR_LOGGERS = ("xiao_hei_core", "xiao_hei_app", "xiao_hei_console", "xiao_hei_sim", "perception_sidecar", "__main__")


class Process:
    """One node. Its owner calls `spin` and keeps its own time, so work that runs late never piles up."""

    def __init__(self, name: str) -> None:
        self.node = Node(name, automatically_declare_parameters_from_overrides=True)
        self.interrupted: str | None = None  # the signal's name
        self.lock = threading.RLock()  # held by each callback that runs in the background
        self._handled = threading.Condition(self.lock)
        self._background: threading.Thread | None = None
        self._failure: Exception | None = None
        self._running = False
        self.given: dict[str, Any] = {}  # the parameters, as `run_node` has read them
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.node)
        self._alarm = self.every(LONGEST_WAIT_S, lambda: None)

    def settings(self) -> Settings:
        given = {name: value for name, value in self.given.items() if name in Settings.model_fields and value != ""}
        settings = load_settings(**given)
        self._declare(settings)
        return settings

    def options(self, model: type[SomeOptions]) -> SomeOptions:
        options = read_options(model, self.given)
        self._declare(options)
        return options

    @property
    def use_sim_time(self) -> bool:
        return bool(self.node.get_parameter("use_sim_time").value)

    def now(self) -> float:
        """Seconds on the ROS clock: 0 until a simulated one has been heard."""
        return float(self.node.get_clock().now().nanoseconds / 1e9)

    def running(self) -> bool:
        """Whether to go on. From the first call, a signal only makes this false; before it, start-up is abandoned."""
        self._running = True
        if self._failure is not None:
            raise self._failure
        return not self.interrupted

    def every(self, seconds: float, callback: Callable[[], None]) -> Any:
        """A timer on the wall clock, which goes on when a simulated one stands still."""
        return self.node.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    @contextmanager
    def in_background(self) -> Iterator[None]:
        """Within the block, callbacks run on a thread of their own, however busy this one is; `spin` only waits."""
        sys.setswitchinterval(SWITCH_S)
        self._background = thread = threading.Thread(target=self._serve, name="callbacks", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._background = None
            self._executor.wake()
            thread.join(JOIN_S)

    def spin(self, until: float, done: Callable[[], bool] = lambda: False) -> None:
        """Handle messages until `done`, or until `time.monotonic()` reaches `until`."""
        if self._background is not None:
            with self._handled:
                self._handled.wait_for(done, until - time.monotonic())
            return
        ring_at = 0.0
        while (now := time.monotonic()) < until and not done():
            if now >= ring_at:
                ring_at = min(until, now + LONGEST_WAIT_S)
                self._alarm.timer_period_ns = math.ceil((ring_at - now) * 1e9)
                self._alarm.reset()
            # Given a different timeout each time, rclpy would start its round afresh and starve the later callbacks.
            self._executor.spin_once()

    def catch_up(self, limit_s: float) -> None:
        """Handle whatever is queued, for at most `limit_s`, without waiting for more."""
        until, busy = time.monotonic() + limit_s, True
        entity: object
        while busy and time.monotonic() < until:
            busy = False
            with suppress(TimeoutException):  # which ends each round
                while True:
                    handler, entity, _ = self._executor.wait_for_ready_callbacks(0.0)
                    handler()
                    handler.result()
                    busy |= entity not in (None, self._alarm)

    def on_signal(self, number: int, _: object) -> None:
        first, self.interrupted = not self.interrupted, self.interrupted or signal.Signals(number).name
        if first and not self._running:
            raise KeyboardInterrupt

    def _serve(self) -> None:
        while self._background is not None:
            try:
                handler, _, _ = self._executor.wait_for_ready_callbacks()
                with self._handled:
                    handler()
                    self._handled.notify_all()
                handler.result()
            except Exception as error:  # raised again by `running`; this thread must go on, to see the base stopped
                self._failure = self._failure or error

    def _declare(self, model: BaseModel) -> None:
        """Show the values in force, whichever source they came from."""
        for name, value in as_parameters(model).items():
            if self.node.has_parameter(name):
                self.node.undeclare_parameter(name)
            descriptor = ParameterDescriptor(
                description=type(model).model_fields[name].description or "", read_only=True
            )
            self.node.declare_parameter(name, value, descriptor, ignore_override=True)


@contextmanager
def open_process(name: str, arguments: list[str] | None = None) -> Iterator[Process]:
    """`arguments` stand in for the command line's."""
    os.environ.update(middleware_settings())
    try:
        rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise InputError(f"ROS cannot start: {' '.join(str(error).split())[:400]}") from None
    process = Process(name)
    try:
        yield process
    finally:
        process.node.destroy_node()
        rclpy.shutdown()


def run_node(name: str, work: Callable[[Process], None], *models: type[BaseModel]) -> None:
    """A node's `main`. Its parameters are the settings and those of `models`. Bad input is one line and status 2."""
    guard_output()
    try:
        parameters = typed_parameters(sys.argv[1:])  # before rcl, whose refusals name no key
        with open_process(name) as process:
            node = process.node
            valid = [*(key for model in models for key in model.model_fields), *Settings.model_fields]
            _log_through(node.get_logger())
            process.given = values_for([node.get_name()], node.get_namespace(), parameters, valid)
            try:
                for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                    signal.signal(number, process.on_signal)
                work(process)
            except KeyboardInterrupt:
                pass
            finally:
                for number in (signal.SIGINT, signal.SIGTERM):
                    signal.signal(number, signal.SIG_IGN)
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)


class _RosLog(logging.Handler):
    def __init__(self, logger: Any) -> None:
        super().__init__()
        self._logger = logger

    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))

    def emit(self, record: logging.LogRecord) -> None:
        # rclpy ties a severity to each place that logs, so each has a line of its own.
        if record.levelno >= logging.ERROR:
            self._logger.error(self.format(record))
        elif record.levelno >= logging.WARNING:
            self._logger.warning(self.format(record))
        elif record.levelno >= logging.INFO:
            self._logger.info(self.format(record))
        else:
            self._logger.debug(self.format(record))


def _log_through(logger: Any) -> None:
    logging.getLogger().addHandler(_RosLog(logger))
    for name in _OUR_LOGGERS:
        logging.getLogger(name).setLevel(
            logging.DEBUG if logger.is_enabled_for(LoggingSeverity.DEBUG) else logging.INFO
        )
