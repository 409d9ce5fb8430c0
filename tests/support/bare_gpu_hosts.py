"""Namespace-lab hosts with an NVIDIA GPU and no driver, on which `provision` can go all the way.

They share the machine's kernel and can load nothing, so `modprobe` is a stand-in that shows a module once it is built.
"""

from pathlib import Path

from support.repositories import build_deb, index
from support.vendors import H100, NVIDIA, Vendors, plug_in

KERNEL = "6.1.0-50-amd64"
RELAY = "/var/tmp/relay"

BOOT = f"""\
#!/bin/sh
[ "$1" = start ] || exit 0
echo {KERNEL} >/run/osrelease; mount --bind /run/osrelease /proc/sys/kernel/osrelease
cat /proc/sys/kernel/random/uuid >/run/boot_id; mount --bind /run/boot_id /proc/sys/kernel/random/boot_id
mount --bind /opt/bus /sys/bus/pci/devices
cat /etc/modules-load.d/railup-* 2>/dev/null | xargs -rn1 /usr/local/sbin/modprobe --
"""
MODPROBE = f"""\
#!/bin/sh -e
grep -q /nvidia.ko /lib/modules/{KERNEL}/modules.dep
mkdir -p /sys/module/$2 /run/fabric
echo {NVIDIA} >/sys/module/$2/version
touch /run/fabric/ready
for node in /dev/nvidiactl /dev/nvidia0 /dev/nvidia-uvm; do
    [ -e $node ] || {{ touch $node; mount --bind /dev/null $node; }}
done
"""
SHUTDOWN = "#!/bin/sh\ntrap '' HUP; (sleep 1; reboot) </dev/null >/dev/null 2>&1 &"
START_RELAY = f"""\
#!/bin/sh
[ "$1" != start ] || setsid -f python3 {RELAY}/relay.py </dev/null >/dev/null 2>&1
"""
# The work NAME of stand_ins/relay.py. An image's base has no other client than bash.
WORK = """bash -c 'exec <>/dev/tcp/127.0.0.1/5000; printf "GET /work/%s HTTP/1.0\\n\\n" >&0; grep -q " 200 "'"""
QUICK_DKMS = f"""\
#!/bin/sh -e
case $1 in
    status) echo installed ;;
    remove) rm -rf /var/lib/dkms/nvidia /lib/modules/{KERNEL} ;;
    install)
        {WORK % "compile"}
        mkdir -p /var/lib/dkms/$2 /lib/modules/{KERNEL}
        ln -sfn /usr/src/nvidia-{NVIDIA} /var/lib/dkms/$2/source
        echo updates/nvidia.ko: >/lib/modules/{KERNEL}/modules.dep ;;
esac
"""


def put_program(lab, host, path, text):
    lab.sh(host, f"cat >{path} <<'END'\n{text}\nEND\nchmod +x {path}")


def fit_gpus(lab, hosts):
    """Returns the stand-in vendors, whose `settings` lead to the driver and the toolkit."""
    for host in hosts:
        plug_in(lab, host, H100)
        put_program(lab, host, "/usr/local/sbin/modprobe", MODPROBE)
        put_program(lab, host, "/usr/local/sbin/shutdown", SHUTDOWN)
        put_program(lab, host, "/etc/rc2.d/S00gpu", BOOT)
        lab.sh(host, "/etc/rc2.d/S00gpu start")
    return Vendors(lab).nvidia().toolkit()


def start_relay(lab, host):
    """It comes back after a reboot."""
    lab.sh(host, f"mkdir {RELAY}; touch {RELAY}/events")
    put_program(lab, host, f"{RELAY}/relay.py", (Path(__file__).with_name("stand_ins") / "relay.py").read_text())
    put_program(lab, host, "/etc/rc2.d/S00relay", START_RELAY)
    lab.sh(host, "/etc/rc2.d/S00relay start; until ss -Hltn | grep -q :5000; do sleep 0.1; done")


def without_compiler(vendors):
    """A `dkms` whose build is the relay's work `compile`. Returns the settings that go with it."""
    pool = vendors.top / "nvidia/debian13/x86_64"
    programs = {"usr/sbin/modinfo": f"#!/bin/sh\necho {NVIDIA}\n", "usr/sbin/update-initramfs": "#!/bin/sh\n"}
    build_deb(pool, "dkms", "3", programs | {"usr/sbin/dkms": QUICK_DKMS})
    index(pool, vendors.key)
    return vendors.settings | {"build_packages": ["dkms"]}
