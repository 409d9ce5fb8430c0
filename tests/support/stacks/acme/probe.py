"""Acme's driver has a folder for each GPU, named by its PCI address."""

TOP = "/sys/class/acme"


def read(machine):
    devices, users = {}, {}
    for address in machine.names(TOP):
        folder = f"{TOP}/{address}"
        index = machine.integer(folder + "/index")
        devices[address] = {
            "index": index,
            "node": f"/dev/acme/gpu{index}",
            "uuid": machine.value(folder + "/serial"),
            "memory_bytes": machine.integer(folder + "/memory"),
            "uncorrected_errors": machine.integer(folder + "/errors"),
        }
        for pid in machine.value(folder + "/clients").split():
            users.setdefault(int(pid), []).append(address)
    state = {"nodes": machine.glob("/dev/acme/gpu*"), "degrees": machine.integer("/sys/module/acme/degrees")}
    return {"state": state, "devices": devices, "users": users}
