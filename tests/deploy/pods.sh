# shellcheck shell=bash
# Runs a pod's commands as plain processes, with the variables, mounts and user that its spec gives.
# A pod is a folder: spec.json, and what it has written. A claim is a folder under claims/.

# make_pod POD NAME PATH: from the pod spec at PATH in the API server's object NAME.
make_pod() {
  local pod=$1 volume secret key path
  mkdir -p "$pod/volumes" claims
  kubectl get "$2" --output=json |
    jq --arg pod "$pod" '(.spec.volumeClaimTemplates // []) as $claims | '"$3"' | .volumes +=
        [$claims[].metadata.name | {name: ., persistentVolumeClaim: {claimName: "\(.)-\($pod)"}}]' \
      >"$pod/spec.json"
  while read -r volume; do
    local folder
    folder=$pod/volumes/$(jq -r .name <<<"$volume")
    rm -rf "$folder"
    if path=$(jq -er .persistentVolumeClaim.claimName <<<"$volume"); then
      mkdir -p "claims/$path"
      ln -s "$PWD/claims/$path" "$folder"
    else
      mkdir "$folder"
    fi
    chmod 2775 "$folder/"
    chgrp "$(jq .securityContext.fsGroup "$pod/spec.json")" "$folder/"
    while read -r secret key path mode; do
      kubectl get secret "$secret" --output=json | jq -j ".data[\"$key\"] | @base64d" >"$folder/$path"
      chmod "$(printf %o "$mode")" "$folder/$path"
    done < <(jq -r '.secret // empty | . as $s | .items[] |
                    "\($s.secretName) \(.key) \(.path) \($s.defaultMode)"' <<<"$volume")
  done < <(jq -c '.volumes[]' "$pod/spec.json")
}

# become POD CONTAINER COMMAND...: replaces this shell. CONTAINER is a path in the spec. Only the
# container's volumes are writable.
become() {
  local pod=$PWD/$1 setup
  setup=$(jq -r --arg pod "$1" --arg volumes "$pod/volumes" '.securityContext as $user | '"$2"' |
    (.volumeMounts[] | "/srv/root\(.mountPath)" as $at |
      @sh "mkdir -p \($at); mount --bind -o \(if .readOnly then "ro" else "rw" end) \($volumes + "/" + .name) \($at)"),
    @sh "export \([.env[]? | "\(.name)=\(.value // $pod)"] + ["HOSTNAME=\($pod)"])",
    @sh "exec chroot --userspec=\($user.runAsUser):\($user.runAsGroup) /srv/root \"$@\""' \
    "$pod/spec.json")
  exec env -i PATH=/opt/bin:/usr/sbin:/usr/bin unshare --mount sh -ec "
    mount -t tmpfs -o mode=755 none /srv
    for folder in bin dev etc lib lib64 proc sys usr; do
      mkdir -p /srv/root/\$folder; mount --rbind /\$folder /srv/root/\$folder
    done
    mkdir -p /srv/root/opt/bin; mount --bind '$PWD/bin' /srv/root/opt/bin
    $setup" sh "${@:3}"
}

# become_command POD CONTAINER [PATH]: the same with a command from the container's spec.
become_command() {
  local command
  mapfile -d '' command < <(jq -j "$2 | ${3:-}.command[] | . + \"\\u0000\"" "$1/spec.json")
  become "$1" "$2" "${command[@]}"
}

in_pod() { (become "$1" '.containers[0]' "${@:2}"); }

probe() { (become_command "$1" '.containers[0]' ".$2Probe.exec"); }

declare -A pod_pids

start_pod() {
  local i count
  count=$(jq '.initContainers | length' "$1/spec.json")
  for ((i = 0; i < count; ++i)); do
    (become_command "$1" ".initContainers[$i]") 2>>"$1/log" || fail "$1 could not initialise"
  done
  become_command "$1" '.containers[0]' 2>>"$1/log" &
  pod_pids[$1]=$!
}

wait_for_pod() { wait "${pod_pids[$1]}" || fail "$1 ended with status $?"; }

# As the kubelet does: TERM, and KILL after the grace period.
stop_pod() {
  local pid=${pod_pids[$1]}
  kill -TERM "$pid"
  timeout "$(jq .terminationGracePeriodSeconds "$1/spec.json")" tail --pid="$pid" -s 0.1 -f /dev/null ||
    kill -KILL "$pid"
  wait_for_pod "$1"
}
