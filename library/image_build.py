#!/usr/bin/python
"""Build an image from files that come with the task."""

DOCUMENTATION = """
module: image_build
short_description: Build an image, with the builder that the host's engine has
description:
  - The build context lives in a temporary folder, and the build uses the host's network.
  - community.docker's modules need either buildx or the classic builder; an adopted engine may have only one.
author: railup
options:
  tag:
    description: The image's name and tag.
    required: true
  files:
    description: The build context, as each file's name and text.
    type: dict
    required: true
  proxy:
    description: Proxy variables for the build's steps. They do not stay in the image.
    type: dict
"""

import os
import tempfile

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.railup.cluster.plugins.module_utils.machine import execute

BUILD_SECONDS = 4 * 3600


def main() -> None:
    module = AnsibleModule(
        {
            "tag": {"required": True},
            "files": {"type": "dict", "required": True},
            "proxy": {"type": "dict", "default": {}},
        }
    )
    os.environ.update(module.params["proxy"], BUILDKIT_PROGRESS="plain")
    proxy = ["--build-arg=" + name for name in module.params["proxy"]]  # their values come from the environment
    with tempfile.TemporaryDirectory(prefix="railup-image-") as context:
        for name, text in module.params["files"].items():
            with open(os.path.join(context, name), "w", encoding="utf-8") as file:
                file.write(text)
        command = ["docker", "build", "--network=host", "--force-rm", *proxy, "--tag", module.params["tag"], context]
        status, output, errors = execute(command, BUILD_SECONDS)
    if status:
        lines = (output + errors).strip().splitlines()
        # BuildKit repeats the failing step's last lines between two rules, then quotes the Dockerfile.
        rules = [at for at, line in enumerate(lines) if line == "------"]
        last = lines[rules[-2] + 1 : rules[-1]] if len(rules) > 1 else lines[-10:]
        module.fail_json(msg="The build failed:\n" + "\n".join(line[:200] for line in last), build_log=lines[-500:])
    module.exit_json(changed=True)


if __name__ == "__main__":
    main()
