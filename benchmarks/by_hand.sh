#!/bin/bash
# What `provision` and a first all-reduce do to the lab's hosts n1 and n2, as a plain script: by_hand.sh SSH_CONFIG CONTEXT
# It works on both hosts at once. It checks nothing first, takes nothing back, and cannot be run twice.
set -euo pipefail
config=$1 context=$2 work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

on() { ssh -F "$config" -oControlMaster=auto -oControlPath="$work/%h" -oControlPersist=20 "n$1" "sudo sh -ec '$2'"; }
both() {
    "$1" 1 & first=$!
    "$1" 2
    wait $first
}

prepare() {
    tar -C "$context" -c . | on "$1" "mkdir /root/context; tar -C /root/context -x"
    on "$1" '
        exec >/root/by-hand.log 2>&1
        export DEBIAN_FRONTEND=noninteractive
        tree=http://198.18.0.254/docker/linux/debian
        /usr/lib/apt/apt-helper download-file $tree/gpg /etc/apt/keyrings/docker.asc
        . /etc/os-release
        echo "deb [signed-by=/etc/apt/keyrings/docker.asc] $tree $VERSION_CODENAME stable" >/etc/apt/sources.list.d/docker.list
        apt-get update
        apt-get install -y --no-install-recommends docker-ce docker-ce-cli containerd.io docker-buildx-plugin
        service docker start
        mkdir -p /etc/docker
        echo "{\"insecure-registries\": [\"198.18.0.254\"]}" >/etc/docker/daemon.json
        service docker reload
        for try in 1 2 3 4 5; do docker pull 198.18.0.254/debian:12 && break; done # the reload takes a moment
        docker build --network host --tag node /root/context
        mkdir -m 700 /root/node
        ssh-keygen -q -t ed25519 -N "" -f /root/node/id_ed25519
        ssh-keygen -q -t ed25519 -N "" -f /root/node/host_key'
    on "$1" "cat /root/node/id_ed25519.pub /root/node/host_key.pub" >"$work/keys$1"
}

start() {
    on "$1" "
        cd /root/node
        echo \"$(head -qn1 "$work"/keys?)\" >authorized_keys
        echo \"$(for n in 1 2; do echo "[198.18.0.$n]:2222 $(tail -n1 "$work/keys$n")"; done)\" >known_hosts
        echo Port 2222 >config
        docker run -d --init --name node --network host --hostname n$1 --add-host n$1:198.18.0.$1 --shm-size 32G \
            --ulimit nofile=1024 -v /root/node:/root/.ssh:ro node /usr/sbin/sshd -D -p 2222 -h /root/.ssh/host_key"
}

both prepare
both start
on 1 "
    until docker exec node ssh 198.18.0.2 true; do sleep 0.1; done
    docker exec node mpirun --allow-run-as-root -np 2 -H 198.18.0.1,198.18.0.2 --bind-to none --mca pml ob1 \
        --mca btl tcp,self --mca btl_tcp_if_include eth0 railup-allreduce -b 8 -e 1048576 -f 2 -n 10 -w 1" |
    grep "Out of bounds values : 0 OK"
