"""The id that an earlier release's playbook stored was made from the first members, whom a teardown changes."""

from support.membership.site import Command, Site

from railup.plan.members.cluster import NOT_MADE_YET, Cluster


def test_a_member_leaves_a_cluster_that_is_known_by_its_drafted_id(tmp_path):
    site = Site(tmp_path)
    site.run(Command("ann", "provision", ("birch", "cedar", "larch")))
    record, unmade = site.contents()["birch"].record, {"client_key": NOT_MADE_YET, "host_key": NOT_MADE_YET}
    drafted = Cluster().with_members({name: entry | unmade for name, entry in record["members"].items()})
    site.put_file("ann", site.file_of("ann") | {"id": drafted.id})
    run = site.run(Command("ann", "teardown", ("larch",)))
    assert (run.findings, list(run.knows["hosts"]), run.knows["id"]) == ([], ["birch", "cedar"], record["id"])
