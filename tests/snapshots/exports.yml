# Rewrite with: pytest tests/unit/test_snapshots.py --rewrite-snapshots
plain benchmark slurm-apptainer:
  exit_status: 0
  files:
    apptainer.sbatch: |
      #!/bin/bash
      #SBATCH --job-name=railup-bench
      #SBATCH --nodes=2
      #SBATCH --ntasks-per-node=1
      #SBATCH --output=railup-%j.log
      #SBATCH --exclusive
      #SBATCH --mem=0
      #SBATCH --no-requeue
      #SBATCH --ignore-pbs

      # Written by `railup export`. Submit it as it is; `sbatch --nodes=N` gives it another size.

      IFS= read -r -d '' command <<'END_OF_COMMAND' || true
      exec python3 -c '"""A torch.distributed collective that checks its results, and prints the table of nccl-tests.

      It runs as each rank, with RANK, WORLD_SIZE, LOCAL_RANK, MASTER_ADDR and MASTER_PORT set. The status is 1 if any value
      was wrong. PyTorch gives no choice between in place and out of place, so the table'"'"'s halves are two equal passes.
      """

      # ruff: noqa: UP006, UP035

      import argparse
      import os
      import socket
      import sys
      import time
      from collections import namedtuple
      from typing import Any, Iterator, List, Tuple

      import torch  # type: ignore[import-not-found]
      import torch.distributed as dist  # type: ignore[import-not-found]

      PERIOD = 251  # a prime, so that a block which lands at the wrong offset shows
      BLOCK = PERIOD << 14
      RANK, RANKS = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])

      # `given` and `expected` list (tensor, base, slope); such a tensor'"'"'s values are base + slope * (index % PERIOD).
      Case = namedtuple("Case", "count call given expected bus_factor")


      def own(rank: int) -> int:
          """Small whole numbers, whose sums are exact in a float in any order."""
          return rank % PERIOD + 1


      def case_of(name: str, count: int, device: Any) -> Case:
          """As in nccl-tests, a rank'"'"'s part of the message is a multiple of 16 bytes."""
          part, total = count // RANKS // 4 * 4, sum(map(own, range(RANKS)))
          whole = torch.zeros(count if name in ("all_reduce", "broadcast") else part * RANKS, device=device)
          filled, share = [(whole, own(RANK), 1)], (RANKS - 1) / RANKS
          if name == "all_reduce":
              return Case(count, lambda: dist.all_reduce(whole), filled, [(whole, total, RANKS)], 2 * share)
          if name == "broadcast":
              return Case(count, lambda: dist.broadcast(whole, 0), filled, [(whole, own(0), 1)], 1)
          other = torch.zeros(part * RANKS if name == "alltoall" else part, device=device)
          pieces = list(enumerate(whole.view(RANKS, part)))
          from_each = [(piece, own(rank), 1) for rank, piece in pieces]
          if name == "all_gather":
              gather = getattr(dist, "all_gather_single", None) or dist.all_gather_into_tensor
              return Case(part, lambda: gather(whole, other), [(other, own(RANK), 1)], from_each, share)
          if name == "reduce_scatter":
              scatter = getattr(dist, "reduce_scatter_single", None) or dist.reduce_scatter_tensor
              given = [(piece, own(RANK) + own(rank), 1) for rank, piece in pieces]
              return Case(part, lambda: scatter(other, whole), given, [(other, total + RANKS * own(RANK), RANKS)], share)
          given = [(piece, own(RANK), own(rank)) for rank, piece in enumerate(other.view(RANKS, part))]
          expected = [(piece, own(rank), own(RANK)) for rank, piece in pieces]
          return Case(part, lambda: dist.all_to_all_single(whole, other), given, expected, share)


      def blocks(parts: List[Any]) -> Iterator[Tuple[Any, Any]]:
          """Each block of each tensor, with the values that it is meant to hold."""
          for tensor, base, slope in parts:
              pattern = (torch.arange(min(BLOCK, len(tensor)), device=tensor.device) % PERIOD).float() * slope + base
              for block in tensor.split(BLOCK):
                  yield block, pattern[: len(block)]


      def over_ranks(value: float, operation: Any, device: Any) -> float:
          tensor = torch.tensor([value], dtype=torch.float64, device=device)
          dist.all_reduce(tensor, operation)
          return float(tensor.item())


      def measure(case: Case, warmups: int, iterations: int, device: Any) -> Tuple[float, int]:
          """The slowest rank'"'"'s seconds for one call, and the wrong values on all ranks."""
          for _ in range(warmups):
              case.call()
          over_ranks(0, dist.ReduceOp.MAX, device)  # every rank starts together
          start = time.perf_counter()
          for _ in range(iterations):
              case.call()
          if device.type == "cuda":
              torch.cuda.synchronize()
          seconds = (time.perf_counter() - start) / iterations
          for tensor, _, _ in case.expected:
              tensor.zero_()
          for block, values in blocks(case.given):
              block.copy_(values)
          case.call()
          wrong = sum(int((block != values).sum()) for block, values in blocks(case.expected))
          return over_ranks(seconds, dist.ReduceOp.MAX, device), int(over_ranks(wrong, dist.ReduceOp.SUM, device))


      def say(text: str) -> None:
          if RANK == 0:
              print(text, flush=True)


      def say_ranks(device: Any) -> None:
          card = "0 [cpu] CPU"
          if device.type == "cuda":
              gpu = torch.cuda.get_device_properties(device)
              bus: List[Any] = [getattr(gpu, f"pci_{part}_id", None) for part in ("domain", "bus", "device")]
              card = f"{device.index} [{'"'"'gpu'"'"' if None in bus else '"'"'{:04x}:{:02x}:{:02x}'"'"'.format(*bus)}] {gpu.name}"
          host = socket.gethostname().partition(".")[0]
          line = f"#  Rank {RANK:2} Group  0 Pid {os.getpid():6} on {host:>10} device  {card}"
          text = torch.tensor(list(line.encode()[:256].ljust(256)), dtype=torch.uint8, device=device)
          texts = [torch.empty_like(text) for _ in range(RANKS)]
          dist.all_gather(texts, text)
          say("\n".join(bytes(text.tolist()).decode(errors="replace").rstrip() for text in texts))


      def run(options: Any, device: Any) -> int:
          name, size, all_wrong, figures = options.collective, options.b, 0, []
          say(f"# railup-torch {name} PyTorch {torch.__version__} backend {options.backend} iters: {options.n}\n#")
          say_ranks(device)
          say(f"#\n#{'"'"''"'"':44}{'"'"'out-of-place'"'"':33}in-place")
          say("#       size       count   type redop root" + "      time   algbw   busbw #wrong" * 2)
          say("#        (B)  (elements)                  " + "      (us)  (GB/s)  (GB/s)       " * 2)
          while size <= options.e:
              case = case_of(name, size // 4, device)
              sent = 4 * case.count * (1 if name in ("all_reduce", "broadcast") else RANKS)
              redop, root = "sum" if "reduce" in name else "none", 0 if name == "broadcast" else -1
              row = f"{sent:12} {case.count:11} {'"'"'float'"'"':>6} {redop:>5} {root:4}"
              for _ in range(2):
                  seconds, wrong = measure(case, options.w, options.n, device) if sent else (0.0, 0)
                  algbw = sent / seconds / 1e9 if sent else 0.0
                  figures.append(algbw * case.bus_factor)
                  row += f" {seconds * 1e6:9.1f} {algbw:7.4f} {figures[-1]:7.4f} {wrong:6}"
                  all_wrong += wrong
              say(row)
              del case
              size *= options.f
          say(f"# Out of bounds values : {all_wrong} {'"'"'FAILED'"'"' if all_wrong else '"'"'OK'"'"'}")
          say(f"# Avg bus bandwidth    : {sum(figures) / len(figures):g}")
          return all_wrong


      def main() -> None:
          parser = argparse.ArgumentParser(prog="railup-torch")
          for flag in "befnw":
              parser.add_argument(f"-{flag}", type=int, required=True)
          parser.add_argument("--collective", required=True)
          parser.add_argument("--backend", choices=["nccl", "gloo"], required=True)
          options, device = parser.parse_args(), torch.device("cpu")
          if options.backend == "nccl":
              if not torch.cuda.is_available():
                  sys.exit(f"railup-torch: PyTorch {torch.__version__} finds no GPU in this container")
              device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
              torch.cuda.set_device(device)
          dist.init_process_group(options.backend)
          wrong = run(options, device)
          over_ranks(0, dist.ReduceOp.MAX, device)  # a rank that failed sooner could cut the table short
          dist.destroy_process_group()
          sys.exit(1 if wrong else 0)


      if __name__ == "__main__":
          main()
      ' -b 8 -e 33554432 -f 2 -n 10 -w 1 --collective all_reduce --backend gloo
      END_OF_COMMAND
      command=${command%?}

      IFS= read -r -d '' rank <<'END_OF_RANK' || true
      ulimit -l "$(ulimit -H -l)" 2>/dev/null
      exec python3 -m torch.distributed.run --nnodes="$RAILUP_NODES" --node_rank="${RAILUP_NODE_RANK:-$SLURM_NODEID}" --nproc_per_node=1 --master_addr="$MASTER_ADDR" --master_port="$MASTER_PORT" --max_restarts=0 --no_python -- sh -c 'exec sh -c "$RAILUP_COMMAND"'
      END_OF_RANK
      rank=${rank%?}

      image_source=docker://pytorch/pytorch:2.9.1-cuda12.8-cudnn9-runtime
      image="$HOME"/.railup/images/pytorch-pytorch-2.9.1-cuda12.8-cudnn9-runtime-a9d80b26.sif
      container_flags=()
      with_gpus=false
      cdi_request=()
      cdi_program=
      site_files=()
      entry=(env GLOO_SOCKET_IFNAME=eth0)

      convert_image() {
          $(where_is apptainer) build "$1" "$image_source"
      }

      # On each node: Apptainer has --device from 1.5. An older one gets the same files through --bind.
      in_apptainer() {
          local flags=() variables=() has_device=false found line python path
          if [ ${#cdi_request[@]} -gt 0 ]; then
              case $(apptainer exec --help) in *"--device "*) has_device=true ;; esac
              python=$(command -v python3 || echo /usr/libexec/platform-python)
              found=$("$python" -c "$cdi_program" "$has_device" "${cdi_request[@]}") || return 1
              while IFS= read -r line; do
                  case $line in
                      -*) flags+=("$line") ;;
                      ?*) variables+=("$line") ;;
                  esac
              done <<<"$found"
              [ ! -d /dev/infiniband ] || flags+=(--bind=/dev/infiniband)
          fi
          for path in "${site_files[@]}"; do
              if [ -r "$path" ]; then
                  [[ " ${flags[*]} " == *" --bind=$path:$path:ro "* ]] || flags+=("--bind=$path:$path:ro")
              elif [ "${SLURM_LOCALID:-0}${APPTAINER_SILENT:-}" = 0 ]; then
                  echo "railup: $(uname -n) has no $path that this user can read, so the job runs without it." >&2
              fi
          done
          if $with_gpus && [ -e /dev/nvidiactl ]; then
              flags+=(--nv)
          elif $with_gpus && [ -e /dev/kfd ]; then
              # --rocm would put the host's libraries over the image's. The binds serve sites with a minimal /dev.
              flags+=(--bind=/dev/kfd)
              [ ! -d /dev/dri ] || flags+=(--bind=/dev/dri)
          fi
          # Apptainer's own --env would let a shell read the values.
          exec apptainer exec "${flags[@]}" "${container_flags[@]}" "$image" env "${variables[@]}" "$@"
      }

      srun_container() {
          local options=() known
          while [ "$1" != -- ]; do options+=("$1"); shift; done
          known=$(declare -p image site_files container_flags with_gpus cdi_request cdi_program; declare -f in_apptainer)
          srun --export=ALL "${options[@]}" bash -c "$known"'; in_apptainer "$@"' bash "${entry[@]}" "${@:2}"
      }

      # A login host may lack what the nodes have.
      where_is() {
          command -v "$1" >/dev/null || echo srun --overlap --mpi=none --nodes=1 --ntasks=1 --export=ALL
          echo "$1"
      }

      on_each_node() {
          srun --overlap --mpi=none --ntasks="$SLURM_JOB_NUM_NODES" --ntasks-per-node=1 --export=ALL "$@"
      }

      # An image is converted once, and later jobs find the file. Remove it to take up a tag that has moved.
      prepare_image() {
          [ -n "$image_source" ] || return 0
          local draft=${image%/*}/draft-$SLURM_JOB_ID-${image##*/} is_same='[ "$(stat -Lc %s.%Y "$1")" = "$2" ]' stamp
          if [ ! -e "$image" ]; then
              echo "Converting $image_source to $image" >&2
              mkdir -p "${image%/*}" && convert_image "$draft" >&2 && mv "$draft" "$image" || {
                  rm -f "$draft"
                  echo "railup: $image_source could not be converted." >&2
                  return 1
              }
          fi
          stamp=$(stat -Lc %s.%Y "$image")
          on_each_node sh -c "$is_same" sh "$image" "$stamp" 2>/dev/null && return
          echo "Copying $image to the nodes, which do not share its folder" >&2
          on_each_node mkdir -p "${image%/*}" &&
              sbcast --force --preserve --jobid="$SLURM_JOB_ID" "$image" "$draft" &&
              on_each_node sh -c 'mv -f "$3" "$1" 2>/dev/null; '"$is_same" sh "$image" "$stamp" "$draft" && return
          on_each_node rm -f "$draft"
          echo "railup: the nodes cannot keep $image. Name another railup_slurm_image_folder." >&2
          return 1
      }

      prepare_image || exit 1
      first=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)
      address=$(scontrol show node "$first" | sed -n 's/^ *NodeAddr=\([^ ]*\).*/\1/p')
      export RAILUP_RANK="$rank"
      srun_container --kill-on-bad-exit=1 --cpu-bind=none --mpi=none -- \
          env MASTER_ADDR="${address:-$first}" MASTER_PORT=$((20000 + SLURM_JOB_ID % 10000)) RAILUP_NODES="$SLURM_JOB_NUM_NODES" \
          RAILUP_COMMAND="$command" sh -c 'eval "unset RAILUP_RANK; ${RAILUP_RANK:?did not reach the container}"'
      # railup replaces this file only while it is unchanged: dc7bb520
  json:
    cluster: default
    files: [FOLDER/plain-slurm-apptainer/apptainer.sbatch]
    findings: []
    hosts: [h1, h2]
    image: pytorch/pytorch:2.9.1-cuda12.8-cudnn9-runtime
    launcher: torchrun
    members: 2
    nodes: 2
    ranks_per_node: 1
    to: slurm-apptainer
    took_part: 2
plain benchmark slurm-pyxis:
  exit_status: 0
  files:
    pyxis.sbatch: |
      [180 lines as above, adfdc573]
      image="$HOME"/.railup/images/pytorch-pytorch-2.9.1-cuda12.8-cudnn9-runtime-a9d80b26.sqsh
      container_mounts=''
      [5 lines as above, 78202a86]
          $(where_is enroot) import --output "$1" "$image_source"
      }

      # Variables are set inside the container, since under Pyxis the image's own beat the job's.
      srun_container() {
          local options=() all=$container_mounts path
          while [ "$1" != -- ]; do options+=("$1"); shift; done
          for path in "${site_files[@]}"; do all+=${all:+,}$path:$path:ro+nofail; done
          [ ! "$all" ] || options+=("--container-mounts=$all")
          srun --export=ALL "${options[@]}" --container-image="$image" "${container_flags[@]}" "${entry[@]}" "${@:2}"
      [42 lines as above, dfaf2063]
      # railup replaces this file only while it is unchanged: 469a08a9
  json:
    cluster: default
    files: [FOLDER/plain-slurm-pyxis/pyxis.sbatch]
    findings: []
    hosts: [h1, h2]
    image: pytorch/pytorch:2.9.1-cuda12.8-cudnn9-runtime
    launcher: torchrun
    members: 2
    nodes: 2
    ranks_per_node: 1
    to: slurm-pyxis
    took_part: 2
plain benchmark kubernetes:
  exit_status: 0
  files:
    job.yaml: |
      # Written by `railup export`. One pod on each node, with no operator.
      apiVersion: v1
      kind: Service
      metadata:
        name: railup-bench
        annotations:
          railup/name: railup-bench
      spec:
        clusterIP: None
        publishNotReadyAddresses: true
        selector:
          railup/job: railup-bench
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: railup-bench
        annotations:
          railup/name: railup-bench
      spec:
        completionMode: Indexed
        completions: 2
        parallelism: 2
        backoffLimit: 0
        template:
          metadata:
            labels:
              railup/job: railup-bench
          spec:
            restartPolicy: Never
            subdomain: railup-bench
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                - labelSelector:
                    matchLabels:
                      railup/job: railup-bench
                  topologyKey: kubernetes.io/hostname
            hostNetwork: true
            dnsPolicy: ClusterFirstWithHostNet
            automountServiceAccountToken: false
            containers:
            - name: job
              image: "pytorch/pytorch:2.9.1-cuda12.8-cudnn9-runtime"
              imagePullPolicy: IfNotPresent
              command:
              - sh
              - "-c"
              - |
                export RAILUP_COMMAND="$1"; shift
                # A pod's name resolves only once the pod has a node.
                until getent hosts "$MASTER_ADDR" >/dev/null; do sleep 1; done
                ulimit -l "$(ulimit -H -l)" 2>/dev/null
                exec python3 -m torch.distributed.run --nnodes="$RAILUP_NODES" --node_rank="${RAILUP_NODE_RANK:-$SLURM_NODEID}" --nproc_per_node=1 --master_addr="$MASTER_ADDR" --master_port="$MASTER_PORT" --max_restarts=0 --no_python -- sh -c 'exec sh -c "$RAILUP_COMMAND"'
              - sh
              - |-
      [157 lines as above, 5b7e7411]
              env:
              - name: MASTER_ADDR
                value: railup-bench-0.railup-bench
              - name: MASTER_PORT
                value: "26073"
              - name: RAILUP_NODES
                value: "2"
              - name: RAILUP_NODE_RANK
                valueFrom:
                  fieldRef:
                    fieldPath: "metadata.annotations['batch.kubernetes.io/job-completion-index']"
              - name: GLOO_SOCKET_IFNAME
                value: eth0
              securityContext:
                capabilities:
                  add:
                  - IPC_LOCK
              ports:
              - containerPort: 26073
                hostPort: 26073
              resources:
                limits: {}
              volumeMounts:
              - name: shm
                mountPath: /dev/shm
            volumes:
            - name: shm
              emptyDir:
                medium: Memory
                sizeLimit: "32Gi"
      # railup replaces this file only while it is unchanged: 8fe4b087
    mpijob.yaml: |
      # Written by `railup export`. For Kubeflow's MPI Operator.
      apiVersion: kubeflow.org/v2beta1
      kind: MPIJob
      metadata:
        name: railup-bench-mpi
        annotations:
          railup/name: railup-bench
      spec:
        slotsPerWorker: 1
        sshAuthMountPath: /root/.ssh
        launcherCreationPolicy: WaitForWorkersReady
        runPolicy:
          cleanPodPolicy: Running
          backoffLimit: 0
        mpiReplicaSpecs:
          Launcher:
            replicas: 1
      [13 lines as above, 13dd98d9]
                    set -e
                    for railup_program in mpirun ssh /usr/sbin/sshd; do
                        command -v $railup_program >/dev/null && continue
                        echo "railup: the image has no $railup_program. Export with --launcher torchrun, and use job.yaml." >&2
                        exit 127
                    done
                    railup_keys=/tmp/railup-ssh
                    mkdir -p $railup_keys /run/sshd /etc/ssh
                    printf '%s\n' "Port $RAILUP_SSH_PORT" "IdentityFile $railup_keys/key" "UserKnownHostsFile $railup_keys/known_hosts" \
                        'StrictHostKeyChecking yes' 'CheckHostIP no' 'BatchMode yes' >/etc/ssh/ssh_config

                    serve() {
                        /usr/sbin/sshd -D -e -f /dev/null -h $railup_keys/key -p "$RAILUP_SSH_PORT" -o "ListenAddress=$RAILUP_POD_IP" \
                            -o "AuthorizedKeysFile=$railup_keys/authorized_keys" -o AuthenticationMethods=publickey -o StrictModes=no \
                            -o PidFile=$railup_keys/pid -o LogLevel=ERROR -o "SetEnv=PATH=$PATH LD_LIBRARY_PATH=$LD_LIBRARY_PATH"
                    }

                    wait_for() {
                        railup_deadline=$(($(date +%s) + 1800))
                        until "$@"; do
                            if [ "$(date +%s)" -gt $railup_deadline ]; then echo "railup: gave up waiting for $*" >&2; return 1; fi
                            sleep 1
                        done
                    }

                    # The operator gives all pods one key. It is their host key too, so no other host is trusted.
                    install -m 600 /root/.ssh/id_rsa $railup_keys/key
                    cp /root/.ssh/authorized_keys $railup_keys/authorized_keys
                    echo "* $(cat $railup_keys/authorized_keys)" >$railup_keys/known_hosts
                    if [ $# = 0 ]; then
                        serve &
                        trap 'exit 0' TERM
                        wait $!
                        exit
                    fi

                    railup_workers=$(cut -d' ' -f1 /etc/mpi/hostfile)
                    for railup_worker in $railup_workers; do wait_for ssh -n -q "$railup_worker" true; done
                    export MASTER_ADDR=$(echo "$railup_workers" | head -n 1)
                    exec mpirun --hostfile /etc/mpi/hostfile "$@"
      [159 lines as above, 6816f1f3]
                  - "--allow-run-as-root"
                  - "--map-by"
                  - slot
                  - "--bind-to"
                  - none
                  - "--mca"
                  - plm_rsh_no_tree_spawn
                  - "1"
                  - "-x"
                  - RAILUP_COMMAND
                  - "-x"
                  - MASTER_ADDR
                  - "-x"
                  - MASTER_PORT
                  - "-x"
                  - RAILUP_NODES
                  - "-x"
                  - GLOO_SOCKET_IFNAME
      [4 lines as above, ade8507d]
                    export RANK="${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID}" WORLD_SIZE="${OMPI_COMM_WORLD_SIZE:-$SLURM_NTASKS}"
                    export LOCAL_RANK="${OMPI_COMM_WORLD_LOCAL_RANK:-$SLURM_LOCALID}"
                    exec sh -c "$RAILUP_COMMAND"
                  env:
                  - name: RAILUP_SSH_PORT
                    value: "922"
                  - name: MASTER_ADDR
                    value: ""
                  - name: MASTER_PORT
                    value: "22504"
      [5 lines as above, 5a4c1551]
                    runAsUser: 0
          Worker:
            replicas: 2
            template:
              metadata:
                labels:
                  railup/job: railup-bench-mpi
      [6 lines as above, b6aa7b79]
                          railup/job: railup-bench-mpi
      [12 lines as above, cdaa621f]
                    set -e
                    for railup_program in mpirun ssh /usr/sbin/sshd; do
                        command -v $railup_program >/dev/null && continue
                        echo "railup: the image has no $railup_program. Export with --launcher torchrun, and use job.yaml." >&2
                        exit 127
                    done
                    railup_keys=/tmp/railup-ssh
                    mkdir -p $railup_keys /run/sshd /etc/ssh
                    printf '%s\n' "Port $RAILUP_SSH_PORT" "IdentityFile $railup_keys/key" "UserKnownHostsFile $railup_keys/known_hosts" \
                        'StrictHostKeyChecking yes' 'CheckHostIP no' 'BatchMode yes' >/etc/ssh/ssh_config

                    serve() {
                        /usr/sbin/sshd -D -e -f /dev/null -h $railup_keys/key -p "$RAILUP_SSH_PORT" -o "ListenAddress=$RAILUP_POD_IP" \
                            -o "AuthorizedKeysFile=$railup_keys/authorized_keys" -o AuthenticationMethods=publickey -o StrictModes=no \
                            -o PidFile=$railup_keys/pid -o LogLevel=ERROR -o "SetEnv=PATH=$PATH LD_LIBRARY_PATH=$LD_LIBRARY_PATH"
                    }

                    wait_for() {
                        railup_deadline=$(($(date +%s) + 1800))
                        until "$@"; do
                            if [ "$(date +%s)" -gt $railup_deadline ]; then echo "railup: gave up waiting for $*" >&2; return 1; fi
                            sleep 1
                        done
                    }

                    # The operator gives all pods one key. It is their host key too, so no other host is trusted.
                    install -m 600 /root/.ssh/id_rsa $railup_keys/key
                    cp /root/.ssh/authorized_keys $railup_keys/authorized_keys
                    echo "* $(cat $railup_keys/authorized_keys)" >$railup_keys/known_hosts
                    if [ $# = 0 ]; then
                        serve &
                        trap 'exit 0' TERM
                        wait $!
                        exit
                    fi

                    railup_workers=$(cut -d' ' -f1 /etc/mpi/hostfile)
                    for railup_worker in $railup_workers; do wait_for ssh -n -q "$railup_worker" true; done
                    export MASTER_ADDR=$(echo "$railup_workers" | head -n 1)
                    exec mpirun --hostfile /etc/mpi/hostfile "$@"
                  env:
                  - name: RAILUP_SSH_PORT
                    value: "922"
                  - name: RAILUP_POD_IP
                    valueFrom:
                      fieldRef:
                        fieldPath: status.podIP
                  - name: GLOO_SOCKET_IFNAME
                    value: eth0
                  securityContext:
                    runAsUser: 0
                    capabilities:
                      add:
                      - IPC_LOCK
                      - SYS_CHROOT
                  ports:
                  - containerPort: 922
                    hostPort: 922
      [10 lines as above, 4ec9415d]
      # railup replaces this file only while it is unchanged: 589cf326
    pod.yaml: |
      # Written by `railup export`. One node.
      apiVersion: v1
      kind: Pod
      metadata:
        name: railup-bench-pod
      [179 lines as above, 592622f5]
            value: "127.0.0.1"
          - name: MASTER_PORT
            value: "22040"
          - name: RAILUP_NODES
            value: "1"
          - name: RAILUP_NODE_RANK
            value: "0"
      [16 lines as above, 804420f9]
      # railup replaces this file only while it is unchanged: 093805ad
  json:
    cluster: default
    files: [FOLDER/plain-kubernetes/pod.yaml, FOLDER/plain-kubernetes/job.yaml, FOLDER/plain-kubernetes/mpijob.yaml]
    findings: []
    hosts: [h1, h2]
    image: pytorch/pytorch:2.9.1-cuda12.8-cudnn9-runtime
    launcher: torchrun
    members: 2
    nodes: 2
    ranks_per_node: 1
    to: kubernetes
    took_part: 2
nvidia-efa benchmark slurm-apptainer:
  exit_status: 0
  files:
    apptainer.sbatch: |
      [4 lines as above, fb93f91d]
      #SBATCH --gpus-per-node=2
      [165 lines as above, bf56f6aa]
      ' -b 8 -e 8589934592 -f 2 -n 20 -w 5 --collective all_reduce --backend nccl
      [5 lines as above, bfdac52d]
      [ "${RAILUP_NODES:-} ${NCCL_NET:-}" != '1 AWS Libfabric' ] || unset NCCL_NET
      # NCCL reaches EFA only through Amazon's plugin. NVIDIA's images have it under a name that NCCL does not try by itself.
      railup_use_efa_plugin() {
          for railup_folder in $(echo "${LD_LIBRARY_PATH:-}" | tr : '\n' | grep ofi) /opt/amazon/ofi-nccl/lib* \
              /opt/amazon/ofi-nccl/lib/*-linux-gnu /opt/amazon/aws-ofi-nccl/lib* /opt/aws-ofi-nccl/install/lib*; do
              for railup_suffix; do
                  [ -e "$railup_folder/libnccl-net${railup_suffix:+-$railup_suffix}.so" ] || continue
                  if [ -n "$railup_suffix" ]; then
                      export NCCL_NET_PLUGIN="$railup_suffix"
                  elif grep -qs '^NCCL_NET_PLUGIN=' /etc/nccl.conf "${NCCL_CONF_FILE:-}"; then
                      export NCCL_NET_PLUGIN=libnccl-net.so # else NCCL would take the file's value
                  else
                      unset NCCL_NET_PLUGIN
                  fi
                  export LD_LIBRARY_PATH="$railup_folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
                  for railup_folder in /opt/amazon/efa/lib*; do
                      [ ! -d "$railup_folder" ] || LD_LIBRARY_PATH="$LD_LIBRARY_PATH:$railup_folder"
                  done
                  return 0
      [4 lines as above, c8986e53]
      railup_use_any_efa_plugin() { railup_use_efa_plugin ofi aws-ofi aws '' || :; }
      # Whether NCCL, as things stand, would load a plugin that links libfabric.
      railup_has_efa_plugin() {
          LD_TRACE_LOADED_OBJECTS=1 LD_PRELOAD="${NCCL_NET_PLUGIN:-} libnccl-net${NCCL_NET_PLUGIN:+-$NCCL_NET_PLUGIN}.so" \
              /bin/sh -c : 2>/dev/null | grep -q 'libfabric\.so.* => /'
      }
      case ${railup_plugin_choice:-}:${NCCL_NET_PLUGIN:-} in
          null:*) unset NCCL_NET_PLUGIN; railup_use_efa_plugin '' || : ;;
          given:/* | :/*ofi*) [ -e "$NCCL_NET_PLUGIN" ] || railup_use_any_efa_plugin ;;
          given:?*)
              railup_use_efa_plugin "$(echo "$NCCL_NET_PLUGIN" | sed 's/^libnccl-net-*//; s/\.so$//')" ||
                  railup_has_efa_plugin || railup_use_any_efa_plugin
              ;;
          *) railup_use_any_efa_plugin ;;
      esac
      if [ "${NCCL_NET:-}" = 'AWS Libfabric' ] && ! railup_has_efa_plugin; then
          echo "railup: found no EFA plugin that NCCL would load in this image, and NCCL stops without one." \
              "Run 'provision' to build the cluster's image with it, or allow TCP with --env NCCL_NET=Socket." >&2
      fi
      exec python3 -m torch.distributed.run --nnodes="$RAILUP_NODES" --node_rank="${RAILUP_NODE_RANK:-$SLURM_NODEID}" --nproc_per_node=2 --master_addr="$MASTER_ADDR" --master_port="$MASTER_PORT" --max_restarts=0 --no_python -- sh -c 'exec sh -c "$RAILUP_COMMAND"'
      END_OF_RANK
      rank=${rank%?}

      image_source=docker://nvcr.io/nvidia/pytorch:25.06-py3
      image="$HOME"/.railup/images/nvcr.io-nvidia-pytorch-25.06-py3-2aade6f0.sif
      container_flags=()
      with_gpus=true
      cdi_request=('' efa /etc/cdi /var/run/cdi)
      IFS= read -r -d '' cdi_program <<'END_OF_CDI_PROGRAM' || true
      """Print Apptainer's flags for the node's RDMA CDI device: HAS_DEVICE_FLAG WANTED NIC_NAMES FOLDER..."""

      # ruff: noqa: UP006, UP035, UP045

      import glob
      import json
      import os
      import re
      import sys
      from typing import Any, Dict, Iterator, List, Optional

      Edits = List[Dict[str, Any]]


      def load(path: str) -> Any:
          with open(path, encoding="utf-8") as file:
              if path.endswith(".json"):
                  return json.load(file)
              import yaml

              return yaml.safe_load(file)


      def devices_in(folders: List[str]) -> Dict[str, Edits]:
          found = {}
          for folder in folders:
              for path in sorted(glob.glob(folder + "/*.json") + glob.glob(folder + "/*.yaml")):
                  try:
                      spec = load(path)
                      for device in spec["devices"]:
                          edits = [spec.get("containerEdits") or {}, device.get("containerEdits") or {}]
                          found[f"{spec['kind']}={device['name']}"] = edits
                  except Exception as error:
                      print(f"railup: {path} is passed over: {error!r}", file=sys.stderr)
          return found


      def choose(names: List[str], nic_names: List[str]) -> Optional[str]:
          """The site's device for this NIC, then the site's for any RDMA, then railup's; one for all ports comes first."""
          ranked = []
          for name in names:
              vendor, _, rest = name.lower().partition("/")
              kind, _, device = rest.partition("=")
              parts = re.split(r"[^a-z]+", rest)
              fits = any(word in parts for word in nic_names)
              if fits or (device == "all" and ("rdma" in parts or "infiniband" in parts)):
                  ranked.append(("railup" in vendor, not fits, device not in ("all", kind), name))
          return min(ranked)[-1] if ranked else None


      def equal_binds(all_edits: Edits) -> Iterator[str]:
          """What --device would apply. Apptainer runs no hooks either way."""
          for edits in all_edits:
              for node in edits.get("deviceNodes") or []:
                  yield f"--bind={node.get('hostPath') or node['path']}:{node['path']}"
              for mount in edits.get("mounts") or []:
                  if mount.get("type") in (None, "", "bind", "none"):
                      mode = ":ro" if "ro" in (mount.get("options") or []) else ""
                      yield f"--bind={mount['hostPath']}:{mount['containerPath']}{mode}"
              yield from edits.get("env") or []


      def main(has_device_flag: str, wanted: str, nic_names: str, *folders: str) -> None:
          devices = {} if wanted == "none" else devices_in(list(folders))
          name = wanted or choose(list(devices), nic_names.split(","))
          if name in (None, "none"):
              return
          if has_device_flag == "true":
              flags = [f"--device={name}", "--cdi-dirs=" + ",".join(filter(os.path.isdir, folders))]
          elif name in devices:
              flags = list(equal_binds(devices[name]))
          else:
              sys.exit(f"railup: {os.uname()[1]} has no CDI device {name}. It has: {', '.join(devices) or 'none'}.")
          if os.environ.get("SLURM_PROCID", "0") == "0" and not os.environ.get("APPTAINER_SILENT"):
              way = "--device" if has_device_flag == "true" else "binds"
              print(f"railup: using the CDI device {name}, through {way}", file=sys.stderr)
          print("\n".join(flags))


      if __name__ == "__main__":
          main(*sys.argv[1:])
      END_OF_CDI_PROGRAM
      cdi_program=${cdi_program%?}
      site_files=()
      entry=(env NCCL_SOCKET_IFNAME==eth0 NCCL_MNNVL_ENABLE=0 'NCCL_NET=AWS Libfabric' FI_PROVIDER=efa NCCL_ALGO=Ring NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=INIT,ENV)
      [85 lines as above, c48595b2]
      # railup replaces this file only while it is unchanged: 2fa7157f
  json:
    cluster: default
    files: [FOLDER/nvidia-efa-slurm-apptainer/apptainer.sbatch]
    findings: &nvidia-efa-benchmark-slurm-apptainer-findings
    - &nvidia-efa-benchmark-slurm-apptainer-findings-0
      evidence: '`scontrol` showed no nodes, so the job takes it that Slurm has the GPUs as a resource.'
      fix: Export with --allocate from a login host, or load Slurm's module in railup_slurm_setup.
      host: null
      id: slurm-unread
      severity: info
      step: null
    hosts: [h1, h2]
    image: nvcr.io/nvidia/pytorch:25.06-py3
    launcher: torchrun
    members: 2
    nodes: 2
    ranks_per_node: 2
    to: slurm-apptainer
    took_part: 2
nvidia-efa benchmark slurm-pyxis:
  exit_status: 0
  files:
    pyxis.sbatch: |
      [222 lines as above, 011409cf]
      image_source='docker://nvcr.io#nvidia/pytorch:25.06-py3'
      image="$HOME"/.railup/images/nvcr.io-nvidia-pytorch-25.06-py3-55198922.sqsh
      [58 lines as above, 09d07782]
      # railup replaces this file only while it is unchanged: 7ac56c87
  json:
    cluster: default
    files: [FOLDER/nvidia-efa-slurm-pyxis/pyxis.sbatch]
    findings: *nvidia-efa-benchmark-slurm-apptainer-findings
    hosts: [h1, h2]
    image: nvcr.io/nvidia/pytorch:25.06-py3
    launcher: torchrun
    members: 2
    nodes: 2
    ranks_per_node: 2
    to: slurm-pyxis
    took_part: 2
nvidia-efa benchmark kubernetes:
  exit_status: 0
  files:
    job.yaml: |
      [40 lines as above, 35240614]
            tolerations:
            - key: nvidia.com/gpu
              operator: Exists
              effect: NoSchedule
            automountServiceAccountToken: false
            containers:
            - name: job
              image: "nvcr.io/nvidia/pytorch:25.06-py3"
      [222 lines as above, 66577fef]
              - name: NCCL_SOCKET_IFNAME
                value: "=eth0"
              - name: NCCL_MNNVL_ENABLE
                value: "0"
              - name: NCCL_NET
                value: "AWS Libfabric"
              - name: FI_PROVIDER
                value: efa
              - name: NCCL_ALGO
                value: Ring
              - name: NCCL_DEBUG
                value: INFO
              - name: NCCL_DEBUG_SUBSYS
                value: "INIT,ENV"
      [4 lines as above, 5c75e37c]
                  - SYS_NICE
      [4 lines as above, 3118f35d]
                limits:
                  nvidia.com/gpu: 2
                  vpc.amazonaws.com/efa: 2
      [8 lines as above, ff9f2f24]
      # railup replaces this file only while it is unchanged: b4ba5e29
    mpijob.yaml: |
      [8 lines as above, c0128db0]
        slotsPerWorker: 2
      [237 lines as above, 65b00798]
                  - NCCL_SOCKET_IFNAME
                  - "-x"
                  - NCCL_MNNVL_ENABLE
                  - "-x"
                  - NCCL_NET
                  - "-x"
                  - FI_PROVIDER
                  - "-x"
                  - NCCL_ALGO
                  - "-x"
                  - NCCL_DEBUG
                  - "-x"
                  - NCCL_DEBUG_SUBSYS
      [186 lines as above, af242aa0]
      # railup replaces this file only while it is unchanged: 7af8f0b5
    pod.yaml: |
      [268 lines as above, a89a41dc]
      # railup replaces this file only while it is unchanged: bd1a022d
  json:
    cluster: default
    files: [FOLDER/nvidia-efa-kubernetes/pod.yaml, FOLDER/nvidia-efa-kubernetes/job.yaml, FOLDER/nvidia-efa-kubernetes/mpijob.yaml]
    findings: []
    hosts: [h1, h2]
    image: nvcr.io/nvidia/pytorch:25.06-py3
    launcher: torchrun
    members: 2
    nodes: 2
    ranks_per_node: 2
    to: kubernetes
    took_part: 2
amd-broadcom benchmark slurm-apptainer:
  exit_status: 0
  files:
    apptainer.sbatch: |
      [180 lines as above, 187fa130]
      image_source=docker://rocm/pytorch:rocm7.2.2_ubuntu24.04_py3.12_pytorch_release_2.10.0
      image="$HOME"/.railup/images/rocm-pytorch-rocm7.2.2_ubuntu24.04_py3.12_pytorch_release_2.10.0-7126bddf.sif
      container_flags=()
      with_gpus=true
      cdi_request=('' broadcom,bnxt /etc/cdi /var/run/cdi)
      [85 lines as above, ef598ffc]
      entry=(env NCCL_SOCKET_IFNAME==eth0 NCCL_IB_HCA==rdma0:1,rdma1:1 NCCL_IB_GID_INDEX=3 HSA_NO_SCRATCH_RECLAIM=1 NCCL_MNNVL_ENABLE=0 NCCL_NET=IB NCCL_ALGO=Ring NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=INIT,ENV)
      [85 lines as above, c48595b2]
      # railup replaces this file only while it is unchanged: 757a8156
  json:
    cluster: default
    files: [FOLDER/amd-broadcom-slurm-apptainer/apptainer.sbatch]
    findings: &amd-broadcom-benchmark-slurm-apptainer-findings
    - &amd-broadcom-benchmark-slurm-apptainer-findings-0
      evidence: The files hold today's GID indexes, which move when a rail's link or address changes.
      fix: Export again after such a change.
      host: null
      id: gid-index-fixed
      severity: info
      step: null
    - *nvidia-efa-benchmark-slurm-apptainer-findings-0
    hosts: [h1, h2]
    image: rocm/pytorch:rocm7.2.2_ubuntu24.04_py3.12_pytorch_release_2.10.0
    launcher: torchrun
    members: 2
    nodes: 2
    ranks_per_node: 2
    to: slurm-apptainer
    took_part: 2
amd-broadcom benchmark slurm-pyxis:
  exit_status: 0
  files:
    pyxis.sbatch: |
      [181 lines as above, 4c4821bb]
      image="$HOME"/.railup/images/rocm-pytorch-rocm7.2.2_ubuntu24.04_py3.12_pytorch_release_2.10.0-7126bddf.sqsh
      [58 lines as above, 5c0fe133]
      # railup replaces this file only while it is unchanged: f57075bd
  json:
    cluster: default
    files: [FOLDER/amd-broadcom-slurm-pyxis/pyxis.sbatch]
    findings: *amd-broadcom-benchmark-slurm-apptainer-findings
    hosts: [h1, h2]
    image: rocm/pytorch:rocm7.2.2_ubuntu24.04_py3.12_pytorch_release_2.10.0
    launcher: torchrun
    members: 2
    nodes: 2
    ranks_per_node: 2
    to: slurm-pyxis
    took_part: 2
amd-broadcom benchmark kubernetes:
  exit_status: 0
  files:
    job.yaml: |
      [41 lines as above, 0adca87d]
            - key: amd.com/gpu
      [5 lines as above, f4529913]
              image: "rocm/pytorch:rocm7.2.2_ubuntu24.04_py3.12_pytorch_release_2.10.0"
      [182 lines as above, 992e3e48]
              - name: NCCL_IB_HCA
                value: "=rdma0:1,rdma1:1"
              - name: NCCL_IB_GID_INDEX
                value: "3"
              - name: HSA_NO_SCRATCH_RECLAIM
      [4 lines as above, e5171180]
                value: IB
      [16 lines as above, cb3a97e5]
                  amd.com/gpu: 2
                  rdma/rdma_shared_device_a: 1
      [8 lines as above, ff9f2f24]
      # railup replaces this file only while it is unchanged: facf7814
    mpijob.yaml: |
      [248 lines as above, ee88dc0f]
                  - NCCL_IB_HCA
                  - "-x"
                  - NCCL_IB_GID_INDEX
                  - "-x"
                  - HSA_NO_SCRATCH_RECLAIM
      [162 lines as above, 6a70fec7]
      # railup replaces this file only while it is unchanged: 8188851d
    pod.yaml: |
      [230 lines as above, ffcf41bd]
      # railup replaces this file only while it is unchanged: 87f806e3
  json:
    cluster: default
    files: [FOLDER/amd-broadcom-kubernetes/pod.yaml, FOLDER/amd-broadcom-kubernetes/job.yaml, FOLDER/amd-broadcom-kubernetes/mpijob.yaml]
    findings: &amd-broadcom-benchmark-kubernetes-findings
    - *amd-broadcom-benchmark-slurm-apptainer-findings-0
    - evidence: The pods ask for rdma/rdma_shared_device_a, but each site names that resource itself.
      fix: &amd-broadcom-benchmark-kubernetes-fix '`kubectl describe node` shows yours. Set railup_kubernetes_rdma_resource to it.'
      host: null
      id: rdma-resource-assumed
      severity: warning
      step: null
    hosts: [h1, h2]
    image: rocm/pytorch:rocm7.2.2_ubuntu24.04_py3.12_pytorch_release_2.10.0
    launcher: torchrun
    members: 2
    nodes: 2
    ranks_per_node: 2
    to: kubernetes
    took_part: 2
amd-ainic benchmark slurm-apptainer:
  exit_status: 0
  files:
    apptainer.sbatch: |
      [184 lines as above, 785da440]
      cdi_request=('' ainic,ionic,pensando /etc/cdi /var/run/cdi)
      [85 lines as above, ef598ffc]
      entry=(env NCCL_SOCKET_IFNAME==eth0 RCCL_AINIC_ROCE=1 NCCL_IB_HCA==rdma0:1,rdma1:1 NCCL_IB_GID_INDEX=1 HSA_NO_SCRATCH_RECLAIM=1 NCCL_MNNVL_ENABLE=0 NCCL_ALGO=Ring NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=INIT,ENV)
      [85 lines as above, c48595b2]
      # railup replaces this file only while it is unchanged: c55e3b86
  json:
    cluster: default
    files: [FOLDER/amd-ainic-slurm-apptainer/apptainer.sbatch]
    findings: *amd-broadcom-benchmark-slurm-apptainer-findings
    hosts: [h1, h2]
    image: rocm/pytorch:rocm7.2.2_ubuntu24.04_py3.12_pytorch_release_2.10.0
    launcher: torchrun
    members: 2
    nodes: 2
    ranks_per_node: 2
    to: slurm-apptainer
    took_part: 2
amd-ainic benchmark slurm-pyxis:
  exit_status: 0
  files: {pyxis.sbatch: "[240 lines as above, 7797833a]\n# railup replaces this file only while it is unchanged: f4ac48a2\n"}
  json:
    cluster: default
    files: [FOLDER/amd-ainic-slurm-pyxis/pyxis.sbatch]
    findings: *amd-broadcom-benchmark-slurm-apptainer-findings
    hosts: [h1, h2]
    image: rocm/pytorch:rocm7.2.2_ubuntu24.04_py3.12_pytorch_release_2.10.0
    launcher: torchrun
    members: 2
    nodes: 2
    ranks_per_node: 2
    to: slurm-pyxis
    took_part: 2
amd-ainic benchmark kubernetes:
  exit_status: 0
  files:
    job.yaml: |
      [230 lines as above, fff7df4d]
              - name: RCCL_AINIC_ROCE
      [26 lines as above, 8a968f46]
                  amd.com/nic: 2
      [8 lines as above, ff9f2f24]
      # railup replaces this file only while it is unchanged: 80b5a36f
    mpijob.yaml: |
      [248 lines as above, ee88dc0f]
                  - RCCL_AINIC_ROCE
      [166 lines as above, 5e59b3fb]
      # railup replaces this file only while it is unchanged: 9ef4c6d6
    pod.yaml: |
      [230 lines as above, 178defcb]
      # railup replaces this file only while it is unchanged: 3e769044
  json:
    cluster: default
    files: [FOLDER/amd-ainic-kubernetes/pod.yaml, FOLDER/amd-ainic-kubernetes/job.yaml, FOLDER/amd-ainic-kubernetes/mpijob.yaml]
    findings:
    - *amd-broadcom-benchmark-slurm-apptainer-findings-0
    - evidence: The pods ask for amd.com/nic, but only AMD's network operator offers that, and for virtual functions amd.com/vnic.
      fix: *amd-broadcom-benchmark-kubernetes-fix
      host: null
      id: rdma-resource-assumed
      severity: warning
      step: null
    hosts: [h1, h2]
    image: rocm/pytorch:rocm7.2.2_ubuntu24.04_py3.12_pytorch_release_2.10.0
    launcher: torchrun
    members: 2
    nodes: 2
    ranks_per_node: 2
    to: kubernetes
    took_part: 2
nvidia-mellanox command slurm-apptainer:
  exit_status: 0
  files:
    apptainer.sbatch: |
      #!/bin/bash
      #SBATCH --job-name=railup-job
      [12 lines as above, 5be46ef8]
      python train.py
      [11 lines as above, 04b293e5]
      container_flags=(--mount type=bind,src=/data,dst=/data,ro)
      with_gpus=true
      cdi_request=('' mellanox,mlx /etc/cdi /var/run/cdi)
      [85 lines as above, ef598ffc]
      entry=(env GLOO_SOCKET_IFNAME=eth0 NCCL_SOCKET_IFNAME==eth0 NCCL_IB_HCA==rdma0:1,rdma1:1 NCCL_IB_GID_INDEX=3 OMPI_MCA_pml=ob1 'OMPI_MCA_btl=^openib,ofi,uct' OMPI_MCA_btl_tcp_if_include=eth0)
      [85 lines as above, c48595b2]
      # railup replaces this file only while it is unchanged: 09a6b5e0
  json:
    cluster: default
    files: [FOLDER/nvidia-mellanox-slurm-apptainer/apptainer.sbatch]
    findings: *amd-broadcom-benchmark-slurm-apptainer-findings
    hosts: [h1, h2]
    image: nvcr.io/nvidia/pytorch:25.06-py3
    launcher: torchrun
    members: 2
    nodes: 2
    ranks_per_node: 2
    to: slurm-apptainer
    took_part: 2
nvidia-mellanox command slurm-pyxis:
  exit_status: 0
  files: {pyxis.sbatch: "[26 lines as above, 2b277bcc]\ncontainer_mounts=/data:/data:ro\n[57 lines as above, 7612ffe9]\n# railup replaces this file only while it is unchanged: 900e9af1\n"}
  json:
    cluster: default
    files: [FOLDER/nvidia-mellanox-slurm-pyxis/pyxis.sbatch]
    findings: *amd-broadcom-benchmark-slurm-apptainer-findings
    hosts: [h1, h2]
    image: nvcr.io/nvidia/pytorch:25.06-py3
    launcher: torchrun
    members: 2
    nodes: 2
    ranks_per_node: 2
    to: slurm-pyxis
    took_part: 2
nvidia-mellanox command kubernetes:
  exit_status: 0
  files:
    job.yaml: |
      [4 lines as above, 9e0aedb7]
        name: railup-job
        annotations:
          railup/name: railup-job
      [4 lines as above, 648e42ad]
          railup/job: railup-job
      [4 lines as above, abb9b75b]
        name: railup-job
        annotations:
          railup/name: railup-job
      [8 lines as above, 23be48a4]
              railup/job: railup-job
          spec:
            restartPolicy: Never
            subdomain: railup-job
      [5 lines as above, 0c48f370]
                      railup/job: railup-job
      [10 lines as above, 2c487e59]
              image: "site/train:1"
      [11 lines as above, 1cb066a5]
              - "python train.py"
              env:
              - name: MASTER_ADDR
                value: railup-job-0.railup-job
              - name: MASTER_PORT
                value: "28097"
      [14 lines as above, 11877448]
              - name: OMPI_MCA_pml
                value: ob1
              - name: OMPI_MCA_btl
                value: "^openib,ofi,uct"
              - name: OMPI_MCA_btl_tcp_if_include
      [7 lines as above, 4a690399]
              - containerPort: 28097
                hostPort: 28097
      [7 lines as above, 65ad62f1]
              - name: mount-1
                mountPath: /data
                readOnly: true
      [5 lines as above, e2789d9e]
            - name: mount-1
              hostPath:
                path: /data
                type: Directory
      # railup replaces this file only while it is unchanged: 3e2ad02e
    mpijob.yaml: |
      [4 lines as above, c342fd9b]
        name: railup-job-mpi
      [92 lines as above, 1d6d1bf0]
                  - OMPI_MCA_pml
                  - "-x"
                  - OMPI_MCA_btl
                  - "-x"
                  - OMPI_MCA_btl_tcp_if_include
      [13 lines as above, 625496b5]
                    value: "24383"
      [23 lines as above, ee160e5b]
                  railup/job: railup-job-mpi
      [6 lines as above, b6aa7b79]
                          railup/job: railup-job-mpi
      [106 lines as above, 85628e1e]
      # railup replaces this file only while it is unchanged: 5b8aa5ff
    pod.yaml: |
      [4 lines as above, efb6e84c]
        name: railup-job-pod
      [28 lines as above, 4cdc9764]
            value: "22607"
      [42 lines as above, 6d6bda95]
      # railup replaces this file only while it is unchanged: 59a0f983
  json:
    cluster: default
    files: [FOLDER/nvidia-mellanox-kubernetes/pod.yaml, FOLDER/nvidia-mellanox-kubernetes/job.yaml, FOLDER/nvidia-mellanox-kubernetes/mpijob.yaml]
    findings: *amd-broadcom-benchmark-kubernetes-findings
    hosts: [h1, h2]
    image: site/train:1
    launcher: torchrun
    members: 2
    nodes: 2
    ranks_per_node: 2
    to: kubernetes
    took_part: 2
