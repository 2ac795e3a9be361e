import socket

import pytest

from mjserver.serving.listening import listening
from protocol.address import TcpAddress


@pytest.mark.skipif(not hasattr(socket, "TCP_USER_TIMEOUT"), reason="an option of Linux")
def test_a_vanished_player_is_noticed_in_a_minute_with_or_without_news_on_its_way():
    with (
        listening(TcpAddress("127.0.0.1", 0)) as (address, (listener,)),
        socket.create_connection((address.host, address.port)),
        listener.accept()[0] as link,
    ):
        idle, interval, probes, unacknowledged = (
            link.getsockopt(socket.IPPROTO_TCP, getattr(socket, f"TCP_{option}"))
            for option in ("KEEPIDLE", "KEEPINTVL", "KEEPCNT", "USER_TIMEOUT")
        )
        assert link.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert idle + interval * probes == unacknowledged / 1000 == 60
