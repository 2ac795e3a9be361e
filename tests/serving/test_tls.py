"""Certificates that change while the server runs."""

import ssl

from tests.support import needs
from tests.support.servers import PATIENCE, serving, wait_for


def test_a_renewed_certificate_is_served_and_a_broken_one_is_not(tmp_path):
    authority, path = needs.module("trustme").CA(), tmp_path / "both.pem"

    def renew():
        issued = authority.issue_cert("127.0.0.1")
        issued.private_key_and_cert_chain_pem.write_to_path(path)
        return issued.cert_chain_pems[0].bytes().decode().split()

    first = renew()
    with serving(tmp_path, "--tls-cert", path) as server:
        host, port = server.address.split(":")

        def served():
            return ssl.get_server_certificate((host, int(port)), timeout=PATIENCE).split()

        path.write_text("half of a renewal")
        wait_for(lambda: "stays in use" in server.stderr)
        assert served() == first
        second = renew()
        wait_for(lambda: served() == second)
