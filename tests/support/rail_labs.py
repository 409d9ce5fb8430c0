"""Rails for the hosts of a namespace lab: real interfaces on bridges of their own, under constructed RDMA devices."""

import json
import subprocess
import tempfile
from pathlib import Path

from railup.lab import lifecycle
from support.gpu_hosts import unpack
from support.sysroot import write_host

RAILS = ("rail1", "rail2")
TREE = "/run/stand-in"
# The devices' names run against their places, as udev may have them. `rdma` lists what a test has put in a file.
NIC = {"names": ["mlx5_7", "mlx5_2"], "driver": "mlx5_core", "gid": None}
PLUG_IN = f"""
mkdir -p {TREE}/class/net {TREE}/devices /dev/infiniband
touch /dev/infiniband/uverbs0
ln -s {TREE}/sys/class/infiniband* {TREE}/class
ln -s {TREE}/sys/bus/pci/devices/* {TREE}/devices
mount --bind /sys/class/net {TREE}/class/net
mount --rbind {TREE}/class /sys/class
mount --bind {TREE}/devices /sys/bus/pci/devices
printf '#!/bin/sh\\ncat {TREE}/rdma-$4 2>/dev/null || echo []\\n' >/usr/local/sbin/rdma
chmod +x /usr/local/sbin/rdma
"""
# What mlnx_qos shows once cards.QOS is set.
QOS_ON_CARD = "Priority trust state: dscp prio:3 dscp:26, prio:6 dscp:48, enabled 0 0 0 1 0 0 0 0"
# Each port's state is a folder of files, which a boot forgets.
MLNX_QOS = r"""
cd /usr/local/sbin
cat >mlnx_qos <<'END'
#!/bin/sh
[ -e /sys/class/infiniband/mlx5_2 ] || { echo No such device | tee /run/no-card >&2; exit 1; }
mkdir -p /run/cards/$2; cd /run/cards/$2; shift 2
for flag; do
    value=${flag#*=}
    case $flag in
        --dscp2prio=*) value=${value#set,}; echo "prio:${value#*,} dscp:${value%,*}," >dscp-${value%,*} ;;
        *) [ -e ../deaf ] || echo $value >./${flag%%=*} ;;
    esac
done
echo "Priority trust state: $(cat ./--trust || echo pcp)"
! grep -qs dscp ./--trust || cat dscp-*
echo "enabled $( (cat ./--pfc || echo 0,0,0,0,0,0,0,0) | tr , ' ')"
END
chmod +x mlnx_qos
"""
STATE = """
ip -4 -o address; ip -4 route show table all; ip -4 rule
ip -o link | sed -E 's/ qdisc [a-z_]+//'
grep -r . /proc/sys/net/ipv4/conf/*/arp_* /proc/sys/net/ipv4/conf/*/rp_filter
find /etc /var/lib/railup/rails -name '*rail*' ! -type d 2>/dev/null || true
"""


def on_switch(lab, script):
    """In the namespaces where the lab's bridges are."""
    starter = int((lifecycle.folder_of(lab.name) / "pid").read_text().split()[0])
    enter = ["nsenter", f"--target={lifecycle._child_of(starter)}", "--user", "--mount", "--net", "--pid"]
    subprocess.run([*enter, "sh", "-ec", f"PATH=$PATH:/usr/sbin:/sbin\n{script}"], check=True)


def equip(lab):
    """Each host gets two rails that are down and have no address."""
    on_switch(lab, "\n".join(f"ip link add name {rail} up mtu 9000 type bridge" for rail in RAILS))
    for host in lab.hosts:
        add = "ip link add name {0}-{1} up mtu 9000 master {1} type veth peer name {1} mtu 1500 netns {0}"
        on_switch(lab, "\n".join(add.format(host, rail) for rail in RAILS))
        plug_in_cards(lab, host)


def plug_in_cards(lab, host, interfaces=RAILS):
    """Until the next boot, the interfaces are the ports of ConnectX cards."""
    with tempfile.TemporaryDirectory() as folder:
        write_host(Path(folder), {"nics": [NIC | {"netdevs": list(interfaces)}]})
        lab.sh(host, f"{unpack(Path(folder), TREE)}\n{PLUG_IN}")


def cable(lab, host, *bridges):
    """Plug the host's rails into these bridges."""
    on_switch(lab, "\n".join(f"ip link set {host}-{rail} master {to}" for rail, to in zip(RAILS, bridges, strict=True)))


def network_of(lab, host):
    return lab.sh(host, STATE)


def addresses_of(lab, host, interfaces=RAILS):
    listed = {link["ifname"]: link["addr_info"] for link in json.loads(lab.sh(host, "ip -4 -json address"))}
    return [f"{one['local']}/{one['prefixlen']}" for name in interfaces for one in listed.get(name, [])]


def who_answers(lab, host, interface, address):
    """The MACs that answer an ordinary ARP request on that interface, as the wire carries them."""
    program = f"""
import select, socket
wire = socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM)
wire.bind(({interface!r}, 0x806))
target = socket.inet_aton({address!r})
asking = bytes.fromhex("0001080006040001") + wire.getsockname()[4] + target[:3] + b"\\xfa" + bytes(6) + target
wire.sendto(asking, ({interface!r}, 0x806, 0, 0, b"\\xff" * 6))
while select.select([wire], [], [], 2)[0]:
    heard = wire.recv(28)
    if heard[7] == 2 and heard[14:18] == target:
        print(heard[8:14].hex(":"))
"""
    return set(lab.sh(host, f"python3 - <<'END'{program}END").split())


def qos_of(lab, host, interface):
    return " ".join(lab.sh(host, f"mlnx_qos -i {interface}").split())


def mac_of(lab, host, interface):
    return lab.sh(host, f"cat /sys/class/net/{interface}/address")
