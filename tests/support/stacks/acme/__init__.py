"""GPUs of a vendor that railup does not know. Like a user's stack, it uses only what docs/extending.md names."""

import re

from railup.extending import Access, File, GpuImage, GpuStack, Model, Note, Recipe, Setting, Stage, Unsupported

BUILD = """
mpicc -o /usr/local/bin/all_reduce_perf /tmp/railup/accl-tests.c
echo {release} >/etc/acme-release
"""


class AcmeImage(GpuImage):
    name = "acme-sdk"

    def stage(self, facts):
        tests = File(key="accl_tests", name="accl-tests.c", about="The source of Acme's collective tests")
        return Stage(name=self.name, files=[tests], script=BUILD.format(release=facts.setting("acme_release")))


class Acme(GpuStack):
    name = module = "acme"
    pci_vendor = "acc0"
    pci_classes = ("0b40",)
    models = {"0001": Model(name="Anvil", architecture="a1")}  # noqa: RUF012
    common_nodes = ("/dev/acme/control",)
    list_gpus = 'for node in /dev/acme/gpu*; do true <"$node" && echo "GPU $node"; done'
    engine = "accl"
    gpudirect_fix = "Load acme_peer."
    kubernetes_resource = "acme.example/gpu"
    apptainer_flags = ("--bind=/dev/acme",)
    torch_image = "registry.acme.example/pytorch:2"
    image = AcmeImage()
    settings = (
        Setting(
            name="railup_acme_release",
            description="The release of Acme's driver and SDK.",
            default="1.0",
            rule=(re.compile(r"\d+\.\d+").fullmatch, 'a release like "1.0"'),
        ),
        Setting(name="railup_acme_mode", description="How they compute.", default="safe", choices=("safe", "fast")),
        Setting(name="railup_acme_hottest", description="The most degrees that are well.", type="int", default=90),
    )

    def driver(self, facts):
        if "acme" in facts.modules:
            return Recipe()
        if facts.manager != "apt":
            raise Unsupported(cause=f"Acme has no driver for {facts.os} {facts.release}.", fix="Use Ubuntu.")
        package = f"acme-dkms={facts.setting('acme_release')}"
        return Recipe(what="Acme's driver", packages=[package], builds_modules=True, dkms=["acme"], modules=["acme"])

    def services(self, facts):
        return Recipe(files={"/etc/modprobe.d/railup-acme.conf": f"options acme mode={facts.setting('acme_mode')}\n"})

    def check(self, facts):
        if (degrees := facts.state(self.name)["degrees"] or 0) > facts.setting("acme_hottest"):
            yield Note(id="acme-hot", severity="error", evidence=f"Its GPUs are at {degrees} C.", fix="Cool it.")

    def environment(self, facts, gpus, nic):
        return {"ACCL_MODE": (facts.setting("acme_mode"), f"railup_acme_mode, for {gpus[0].model}")}

    def access(self, facts):
        return Access(devices=[*self.common_nodes, *facts.state(self.name)["nodes"]])


STACK = Acme()
