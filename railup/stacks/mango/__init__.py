"""Mango BoostX RoCE AI. The operator supplies the package that adds its repository."""

from railup.stacks.base import Access, NicStack
from railup.stacks.facts import Facts
from railup.stacks.mango.image import MangoImage
from railup.stacks.recipe import Recipe, VendorFile, refuse_beside_ofed


class Mango(NicStack):
    name = "mango"
    pci_vendor = "1f52"
    drivers = ("mango",)
    image = MangoImage()
    needs_privilege = True

    def has_vendor_driver(self, facts: Facts, driver: str) -> bool:
        return "mango-drivers-dkms" in facts.packages

    def vendor_driver(self, facts: Facts, driver: str) -> Recipe:
        facts.only_on("the BoostX driver", "ubuntu", "debian", arm=False)
        refuse_beside_ofed(facts, "The BoostX driver")
        return Recipe(
            "the Mango BoostX driver",
            file=VendorFile.for_nic(facts, "mango-repo-rdma_VERSION_amd64.deb", None, ".deb", []),
            # With the user space, which a CDI spec lends to images that lack it.
            packages=["mango-drivers", "mango-drivers-dkms", "ibverbs-providers", "rdma-core", "mango-cli"],
            # Its modules' names are not published, so the kernel is left to find them.
            reboot="The BoostX driver loads at boot",
        )

    def access(self, facts: Facts) -> Access:
        """Mango's manual requires this. It lets the container reach every device of the host's."""
        return Access(privileged=True, volumes=["/dev:/dev"])


STACK = Mango()
