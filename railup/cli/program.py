"""The tasks as a collection, for `invoke`, and as the `railup` command."""

from invoke import Collection, Program

from railup.cli import bench, cluster, lab

namespace = Collection(cluster.provision, cluster.teardown, bench.bench_allreduce, lab.lab_up, lab.lab_down)


def main() -> None:
    from importlib.metadata import version

    Program(version("railup"), namespace, name="railup", binary="railup").run()
