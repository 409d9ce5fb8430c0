"""`forget`: drop what this controller knows of a cluster. No host is contacted."""

from railup import state
from railup.errors import InputError
from railup.flows.result import Result
from railup.flows.run import slurm_login
from railup.flows.run.selection import Flags, unknown_cluster
from railup.model.results import ForgetResult
from railup.state.clusters import keep_copy, login_key


def forget(cluster: str | None) -> Result[ForgetResult]:
    if cluster is None or not cluster.strip():
        raise InputError("forget needs --cluster.", "Name the cluster, even if it is `default`.")
    name, copies = slurm_login.cluster_name(Flags(cluster=cluster)), []
    for key in (name, login_key(name)):
        if copy := keep_copy(key, "forgotten"):
            state.forget_cluster(key)
            copies.append(str(copy))
    if not copies:
        raise unknown_cluster(name, "Nothing needs doing, if the name is right.")
    return Result({"cluster": name, "copies": copies})
