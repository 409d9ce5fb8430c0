"""The RHEL family's path, with real dnf and rpm on a lab host that says it is Rocky Linux."""

import pytest
from support import debian
from support.labs import running_lab
from support.repositories import Key

pytestmark = pytest.mark.slow

# Docker's packages as signed rpms: docker-ce carries the lab's real engine. Like Docker's rpm, it starts nothing.
MAKE_REPOSITORIES = r"""
cd /root; mkdir engine
echo 'deb [trusted=yes] http://198.18.0.254/docker/linux/debian trixie stable' >/etc/apt/sources.list.d/engine.list
apt-get update -qq
apt-get install -qy --no-install-recommends dnf rpm createrepo-c gpg gpg-agent libseccomp2
apt-get download docker-ce docker-ce-cli containerd.io docker-buildx-plugin
for deb in *.deb; do dpkg-deb -x $deb engine; done; rm -r engine/usr/lib
gpg --batch --import secret.asc
pack() {
    printf 'Name: %s\nVersion: 26.1.5\nRelease: 1.el9\nSummary: Stand-in\nLicense: none\nAutoReqProv: no\n%%description\n' $1 >spec
    printf "$3" >>spec
    rpmbuild --quiet -bb -D "_rpmdir $2" -D '_binary_payload w0.ufdio' -D '__os_install_post %{nil}' -D '_build_id_links none' spec
}
tree=/srv/linux/centos/9/x86_64/stable
pack docker-ce $tree '%%install\nmkdir -p %%{buildroot}; cp -a /root/engine/. %%{buildroot}\n%%files\n/usr/*bin/*\n/usr/libexec/docker\n/etc/init.d/docker\n'
for name in docker-ce-cli containerd.io docker-buildx-plugin; do pack $name $tree '%%files\n'; done
pack unused /srv/base '%%files\n'
rpmsign --addsign -D '_gpg_name Stand-in vendor' $tree/*/*.rpm
gpg --armor --export >/srv/linux/centos/gpg
createrepo_c -q $tree; createrepo_c -q /srv/base
mkdir -p /etc/yum.repos.d /etc/dnf/vars; echo 9 >/etc/dnf/vars/releasever
printf '[base]\nname=base\nbaseurl=file:///srv/base\ngpgcheck=0\n' >/etc/yum.repos.d/base.repo
printf 'ID=rocky\nID_LIKE="rhel centos fedora"\nVERSION_ID="9.4"\n' >/usr/lib/os-release
setsid -f python3 -m http.server --bind 127.0.0.1 --directory /srv 8080 >/dev/null 2>&1
"""


def test_the_main_job_with_dnf(tmp_path):
    with running_lab(tmp_path, 1, name="test-rpm") as lab:
        debian.offer(lab, ["n1"], "dnf", "rpm", "createrepo-c", "gpg", "gpg-agent")
        key = Key(tmp_path / "key")
        lab.sh("n1", f"echo '{key.export_secret()}' >/root/secret.asc; {MAKE_REPOSITORIES}")
        settings = lab.settings(
            docker_mirror="http://127.0.0.1:8080", docker_key_fingerprint=key.fingerprint, docker_version="26.1"
        )
        lab.railup("provision", "--hosts", "n1", "--ssh-config", lab.ssh_config, "--vars", settings)
        assert lab.sh("n1", "rpm -q docker-ce") == "docker-ce-26.1.5-1.el9.x86_64"
        assert "gpgcheck=1" in lab.sh("n1", "cat /etc/yum.repos.d/railup-docker.repo")
        assert lab.railup("provision").of_hosts("changed") == {"n1": 0}
        assert lab.railup("bench-allreduce", "--max-bytes", "1K")["verdict"] == "pass"
