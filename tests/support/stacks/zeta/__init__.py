"""NICs of a vendor that railup does not know. It needs no probe."""

from railup.extending import Counter, KubernetesResource, NicImage, NicStack, Recipe, Repository, Setting, Stage

KEY = "0123456789ABCDEF0123456789ABCDEF01234567"
# The provider is a stand-in, which lists the two rails that the tests' hosts have.
PROVIDER = r"""
cat >/usr/local/bin/ibv_devinfo <<'END'
#!/bin/sh
printf 'hca_id: %s\n port: 1\n state: PORT_ACTIVE (4)\n' zeta0 zeta1
END
chmod +x /usr/local/bin/ibv_devinfo
"""


class ZetaImage(NicImage):
    names = ("zeta-verbs",)

    def stage(self, facts, name):
        return Stage(name=name, script=PROVIDER)


class Zeta(NicStack):
    name = "zeta"
    pci_vendor = "2e7a"
    ethernet_module = "zeta_en"
    rdma_module = "zeta_rdma"
    drivers = ("zeta-dkms", "inbox")
    counters = (Counter(file="hw_counters/tx_bytes", unit_bytes=1),)
    kubernetes_resource = KubernetesResource(name="zeta.example/nic", one_a_rail=True)
    cdi_names = ("zverbs",)
    image = ZetaImage()
    settings = (
        Setting(name="railup_zeta_mirror", description="Zeta's packages.", default="https://packages.zeta.example"),
        Setting(name="railup_zeta_key_fingerprint", description="Their key's fingerprint."),
    )

    def has_vendor_driver(self, facts, driver):
        return "zeta-dkms" in facts.packages

    def vendor_driver(self, facts, driver):
        top = facts.setting("zeta_mirror")
        repository = Repository(name="zeta", uri=top, key_url=f"{top}/key", fingerprints=[KEY], suite="./")
        return Recipe(what="Zeta's driver", repositories=[repository], packages=["zeta-dkms"], dkms=["zeta"])

    def environment(self, facts, rails):
        return {"ZETA_QUEUES": (str(4 * len(rails)), "four for each rail")}


STACK = Zeta()
