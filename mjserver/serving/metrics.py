"""The server's figures, for Prometheus."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from mjserver.serving.listening import ListenError
from mjserver.serving.server import Server
from mjserver.serving.services import ServerServices
from mjserver.table.lifecycle import Status
from protocol.address import TcpAddress

_STATES = (Status.WAITING, Status.PLAYING, Status.SUSPENDED, Status.OVER)


class _Figures(Collector):
    """Read in the HTTP server's thread, so that counting costs play nothing."""

    def __init__(self, server: Server, services: ServerServices) -> None:
        self._server, self._services = server, services

    def collect(self) -> Iterator[Metric]:
        server, services = self._server, self._services
        tables = list(server.registry.tables.values())
        states = Counter(table.status for table in tables)
        by_state = GaugeMetricFamily("mj_tables", "Tables, by state", labels=["state"])
        for state in _STATES:
            by_state.add_metric([state.value], states[state])
        yield by_state
        stand_ins = sum(table.stand_ins for table in tables)
        yield GaugeMetricFamily("mj_connections", "Open connections", server.connections)
        yield GaugeMetricFamily("mj_stand_ins", "Seats that a robot is standing in for", stand_ins)
        yield GaugeMetricFamily(
            "mj_store_failing", "1 while the store cannot be written", bool(server.registry.trouble)
        )
        yield CounterMetricFamily("mj_messages", "Messages from clients", server.messages)
        yield CounterMetricFamily("mj_hands", "Hands finished", services.hands)
        yield CounterMetricFamily(
            "mj_dropped", "Clients dropped for passing a limit", server.dropped
        )
        yield CounterMetricFamily("mj_faults", "Exceptions in the server", services.faults)


@contextmanager
def serving_metrics(
    server: Server, services: ServerServices, address: TcpAddress
) -> Iterator[TcpAddress]:
    registry = CollectorRegistry()
    registry.register(_Figures(server, services))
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
