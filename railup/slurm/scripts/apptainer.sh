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
    # GPU FLAGS
    # Apptainer's own --env would let a shell read the values.
    exec apptainer exec "${flags[@]}" "${container_flags[@]}" "$image" env "${variables[@]}" "$@"
}

srun_container() {
    local options=() known
    while [ "$1" != -- ]; do options+=("$1"); shift; done
    known=$(declare -p image site_files container_flags with_gpus cdi_request cdi_program; declare -f in_apptainer)
    srun --export=ALL "${options[@]}" bash -c "$known"'; in_apptainer "$@"' bash "${entry[@]}" "${@:2}"
}
