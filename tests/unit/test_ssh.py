import pytest

from railup.remote.ssh import Target


def target(tmp_path, config, *options):
    (tmp_path / "included").write_text(config)
    (tmp_path / "config").write_text(f"Include {tmp_path}/included\n")
    return Target("gpu", ["-F", str(tmp_path / "config"), *options])


def test_includes_are_followed(tmp_path):
    resolved = target(tmp_path, "Host gpu\n HostName inner\n Port 2200\n ProxyCommand relay %h %p 100%%\n")
    assert resolved.proxy() == "relay inner 2200 100%"


@pytest.mark.parametrize(("theirs", "ours"), [("no", "accept-new"), ("ask", "accept-new"), ("yes", "yes")])
def test_a_changed_host_key_is_never_accepted(tmp_path, theirs, ours):
    assert target(tmp_path, f"StrictHostKeyChecking {theirs}\n").host_key_option == f"-oStrictHostKeyChecking={ours}"


def test_jump_hosts_get_the_same_configuration_and_key_policy(tmp_path):
    proxy = target(tmp_path, "", "-J", "one,ops@two:2200").proxy()
    assert proxy.count("StrictHostKeyChecking=accept-new") == proxy.count(f"-F {tmp_path}/config") == 2
    assert "[two]:2200" in proxy
    assert proxy.endswith("ssh://ops@two:2200")
