"""A Ray cluster of two nodes on this machine. Ray listens on every interface, so it gets only loopback."""

import contextlib
import os
import socket
import tempfile
from collections.abc import Iterator
from typing import Any

# Ending the namespace's first process ends whatever Ray has left.
NAMESPACES = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]
LOOPBACK_ONLY = [*NAMESPACES, "sh", "-c", 'PATH=$PATH:/usr/sbin ip link set lo up && "$@"; exit', "sh"]


def has_only_loopback() -> bool:
    return [name for _, name in socket.if_nameindex()] == ["lo"]


@contextlib.contextmanager
def two_nodes(cpus_each: int) -> Iterator[Any]:
    """Connects this process to the cluster. Start the process with `LOOPBACK_ONLY` before its command."""
    assert has_only_loopback()
    # The second makes Ray use 127.0.0.1 instead of looking for an outside address.
    os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
    import ray
    from ray.cluster_utils import Cluster

    node = {
        "node_ip_address": "127.0.0.1",
        "num_cpus": cpus_each,
        "object_store_memory": 80 << 20,
        "include_log_monitor": False,
    }
    # A longer path would not fit in a socket's address.
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as folder:
        os.environ["RAY_TMPDIR"] = folder
        cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
        try:
            cluster.add_node(**node)
            ray.init(
                address=cluster.address,
                _node_ip_address="127.0.0.1",
                log_to_driver=False,
                logging_level="error",
            )
            yield cluster
        finally:
            ray.shutdown()
            cluster.shutdown()
