#!/bin/bash
# The vendors' steps in the vendors' order: driver, Docker, container toolkit, pull, build.
#     fresh_gpu_by_hand.sh SSH_CONFIG CONTEXT BASE BUILD_PACKAGES
# It works on n1 and n2 at once, and neither waits for the other. It checks nothing first, and takes nothing back.
set -euo pipefail
config=$1 context=$2 base=$3 build_packages=$4

prepare() {
    tar -C "$context" -c . | ssh -F "$config" "$1" sudo sh -ec "'mkdir /root/context; tar -C /root/context -x'"
    ssh -F "$config" "$1" sudo bash -es "$base" "'$build_packages'" <<'END'
main() {
    export DEBIAN_FRONTEND=noninteractive
    . /etc/os-release
    lab=http://198.18.0.254
    repository() {
        /usr/lib/apt/apt-helper download-file "$2" "/etc/apt/keyrings/$1.asc"
        echo "deb [signed-by=/etc/apt/keyrings/$1.asc] $3" >"/etc/apt/sources.list.d/$1.list"
        apt-get update
    }
    packages() { apt-get install -y --no-install-recommends "$@"; }
    timed() { local name=$1 began=$SECONDS; shift; "$@"; echo $((SECONDS - began)) >"/root/$name-seconds"; }

    repository nvidia $lab/share/nvidia/debian13/x86_64/8793F200.pub "$lab/share/nvidia/debian13/x86_64 /"
    packages $2 nvidia-driver-pinning-595
    timed dkms packages nvidia-open
    modprobe -- nvidia

    repository docker $lab/docker/linux/debian/gpg "$lab/docker/linux/debian $VERSION_CODENAME stable"
    packages docker-ce docker-ce-cli containerd.io docker-buildx-plugin

    repository toolkit $lab/share/toolkit/gpgkey "$lab/share/toolkit/stable/deb/amd64 /"
    packages nvidia-container-toolkit
    mkdir -p /etc/docker
    echo "{\"insecure-registries\": [\"${1%%/*}\"], \"runtimes\": {\"nvidia\": {\"path\": \"nvidia-container-runtime\"}}}" \
        >/etc/docker/daemon.json
    service docker restart

    timed pull docker pull "$1"
    docker build --network host --tag node /root/context
}
main "$@" </dev/null >/root/by-hand.log 2>&1
END
}

prepare n1 & first=$!
prepare n2
wait $first
