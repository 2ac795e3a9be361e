"""The server's figures, for Prometheus."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from mjserver.serving.listening import ListenError
from mjserver.table.table import STATES
from protocol.address import TcpAddress

if TYPE_CHECKING:
    from mjserver.serving.server import Server


class _Figures(Collector):
    """Read in the HTTP server's thread, so that counting costs play nothing."""

    def __init__(self, server: "Server") -> None:
        self._server = server

    def collect(self) -> Iterator[Metric]:
        server = self._server
        tables = list(server.hall.tables.values())
        states = Counter(table.state for table in tables)
        by_state = GaugeMetricFamily("mj_tables", "Tables, by state", labels=["state"])
        for state in STATES:
            by_state.add_metric([state], states[state])
        yield by_state
        stand_ins = sum(bool(p.stand_in) for table in tables for p in list(table.players))
        board, steward = server.switchboard, server.steward
        yield GaugeMetricFamily("mj_connections", "Open connections", len(board.lines))
        yield GaugeMetricFamily("mj_stand_ins", "Seats that a robot is minding", stand_ins)
        yield GaugeMetricFamily(
            "mj_store_failing", "1 while the store cannot be written", bool(server.hall.trouble)
        )
        yield CounterMetricFamily("mj_messages", "Messages from clients", board.messages)
        yield CounterMetricFamily("mj_hands", "Hands finished", steward.hands)
        yield CounterMetricFamily(
            "mj_dropped", "Clients dropped for passing a limit", board.dropped
        )
        yield CounterMetricFamily("mj_faults", "Exceptions in the server", steward.faults)


@contextmanager
def serving_metrics(server: "Server", address: TcpAddress) -> Iterator[TcpAddress]:
    registry = CollectorRegistry()
    registry.register(_Figures(server))
    ProcessCollector(registry=registry)
    try:
        http, _ = start_http_server(address.port, address.host, registry)
    except (OSError, UnicodeError) as error:
        raise ListenError(address, error) from error
    try:
        yield TcpAddress(address.host, http.server_port)
    finally:
        http.shutdown()
        http.server_close()
