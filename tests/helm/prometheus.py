"""A real Prometheus that scrapes what a release's ServiceMonitor selects."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

import urllib3
import yaml

from tests.support.deployment.chart import of_kind
from tests.support.http import Client
from upcard_cli.launcher import parts


class Prometheus(Client):
    def query(self, expression):
        """Each series' value, under its labels' values in the order of their names."""
        found = self.get(f"/api/v1/query?{urlencode({'query': expression})}").ok["data"]["result"]
        return {
            tuple(value for _, value in sorted(each["metric"].items())): float(each["value"][1])
            for each in found
        }

    def is_ready(self):
        try:
            return self.get("/-/ready").status == 200
        except urllib3.exceptions.HTTPError:
            return False


def scrape_configs(release):
    """With the labels that the Prometheus Operator gives: the Service's name is the job."""
    (monitor,) = of_kind(release.manifests, "ServiceMonitor").values()
    (endpoint,) = monitor["spec"]["endpoints"]
    for name, service in of_kind(release.manifests, "Service").items():
        if (
            monitor["spec"]["selector"]["matchLabels"].items()
            <= service["metadata"]["labels"].items()
        ):
            (port,) = (it for it in service["spec"]["ports"] if it["name"] == endpoint["port"])
            pods = release.node.selected(service["spec"]["selector"])
            targets = [f"{parts.LOOPBACK}:{pod.ports[port['targetPort']]}" for pod in pods]
            labels = {"namespace": service["metadata"]["namespace"]}
            yield {
                "job_name": name,
                "metrics_path": endpoint["path"],
                "static_configs": [{"targets": targets, "labels": labels}],
            }


@contextmanager
def scraping(release):
    folder = release.folder / "prometheus"
    folder.mkdir()
    (rules,) = of_kind(release.manifests, "PrometheusRule").values()
    config = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": ["rules.yaml"],
        "scrape_configs": list(scrape_configs(release)),
    }
    (folder / "rules.yaml").write_text(yaml.safe_dump(rules["spec"]))
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    (port,) = parts.free_ports(1)
    prometheus = Prometheus(parts.url_of(port))
    command = [
        shutil.which("prometheus"),
        f"--config.file={folder}/config.yaml",
        f"--storage.tsdb.path={folder}/data",
        f"--web.listen-address={parts.LOOPBACK}:{port}",
    ]
    part = parts.Part("prometheus", command, {}, folder / "log", prometheus.is_ready)
    try:
        part.start()
        parts.wait_until_ready([part])
        yield prometheus
    finally:
        part.kill()
