#!/usr/bin/env bash
# Stands in for whichever of the Pi's commands it is named after. What it knows lies in $STATE, beside the scratch root.
set -eu
command=${0##*/} root=$COMPANION_ROOT
call="$command $*"
echo "$call" >>"$STATE/calls"
if [[ -f $STATE/failing && $call == *"$(cat "$STATE/failing")"* ]]; then
    echo "$command: failed" >&2
    exit 1
fi

# A release whose source says so misbehaves: it changes the database first, as a migration would.
start_service() {
    local flaw
    flaw=$(cat "$root/opt/skirmish-companion/current/flaw")
    if [[ $flaw ]]; then
        for file in "$root"/var/lib/skirmish-companion/*; do echo migrated >"$file"; done
    fi
    [[ $flaw != "never ready" ]]
    readlink "$root/opt/skirmish-companion/current" >"$STATE/running"
    echo 100 >"$STATE/pid"
}

case $call in
"id -u") cat "$STATE/uid" ;;
"id "*) test -e "$STATE/account" ;;
"sudo -- "*) echo 0 >"$STATE/uid" && "${@:2}" ;;
"useradd "*) mkdir "$STATE/account" ;;
"userdel "*) rmdir "$STATE/account" ;;
"hostname ") echo raspberrypi ;;
"raspi-config nonint get_wifi_country") cat "$STATE/country" ;;
"dpkg --print-architecture") cat "$STATE/architecture" ;;
"dpkg-query --show "*) grep -qx "${*: -1}" "$STATE/packages" && printf installed ;;
"dpkg-query --listfiles python3-lgpio") printf '/usr/lib/python3/dist-packages%s\n' "" /lgpio.py /_lgpio.so /lgpio.egg-info ;;
"apt-get install "*) printf '%s\n' "${@:2}" >>"$STATE/packages" ;;
"nmcli --offline "*) echo "${@:2}" ;;
"python3 -m venv "*) mkdir -p "$3/bin" "$3/lib/python3.13/site-packages" && cp "$0" "$3/bin/python" ;;
"python -I -m pip install "*)
    cp "${PIP_CONSTRAINT:-/dev/null}" "$STATE/constraints"
    project=${*: -1}
    touch "${0%/*}/companion" && cp "${project%\[heic\]}/web/flaw" "${0%/bin/*}"
    ;;
"python -I -c import "*) test -L "${0%/bin/*}/lib/python3.13/site-packages/lgpio.py" ;;
"python3 -c "* | "python -I -m companion."*) exec "$REAL_PYTHON" "$@" ;;
"systemctl start "* | "systemctl restart "*) start_service ;;
"systemctl stop "*) rm -f "$STATE/running" ;;
"systemctl enable --quiet --now "*.timer) touch "$STATE/timer" ;;
"systemctl disable --quiet --now "*.timer) rm "$STATE/timer" ;;
"systemctl enable "*) touch "$STATE/enabled" ;;
"systemctl disable "*) rm -f "$STATE/enabled" "$STATE/running" ;;
"systemctl show --property MainPID "*) cat "$STATE/pid" ;;
"sleep "*)
    case $(cat "$root/opt/skirmish-companion/current/flaw") in
    crashes) echo 101 >"$STATE/pid" ;;
    "hung up on") kill -HUP "$PPID" ;;
    esac
    ;;
"apt-get update" | "chown "* | "journalctl "* | "systemctl daemon-reload") ;;
"nmcli connection reload" | "nmcli general reload conf" | "nmcli radio "*) ;;
*) echo "No stand-in for: $call" >&2 && exit 99 ;;
esac
