#!/usr/bin/env bash
# Moves the Pi from an unused hotspot back to a Wi-Fi network that it knows, and onto the hotspot when it has neither.
# NetworkManager starts the hotspot when the router is away for a while, and would then never look for the router again.
set -euo pipefail
export LC_ALL=C

readonly DEVICE=wlan0 HOTSPOT=skirmish-hotspot
readonly DISCONNECTED=30 # NetworkManager's number for that state

show() {
    nmcli --escape no --get-values "$@"
}

# Prints the UUID of each Wi-Fi profile that NetworkManager would join by itself.
list_known_networks() {
    local uuid type autoconnect name
    while IFS=: read -r uuid type autoconnect name; do
        if [[ $type == 802-11-wireless && $autoconnect == yes && $name != "$HOTSPOT" ]]; then echo "$uuid"; fi
    done < <(show UUID,TYPE,AUTOCONNECT,NAME connection show)
}

join_one_in_reach() {
    local in_reach uuid
    in_reach=$(show SSID device wifi list ifname "$DEVICE" --rescan yes) || return
    for uuid in "$@"; do
        grep -qxF -- "$(show 802-11-wireless.ssid connection show uuid "$uuid")" <<<"$in_reach" || continue
        if nmcli --wait 30 connection up uuid "$uuid"; then return 0; fi
    done
    return 1
}

mapfile -t known < <(list_known_networks)
if [[ $(show GENERAL.CONNECTION device show "$DEVICE") == "$HOTSPOT" ]]; then
    phones=$(iw dev "$DEVICE" station dump)
    [[ -z $phones && ${#known[@]} != 0 ]] || exit 0
    nmcli connection down id "$HOTSPOT" # NetworkManager does not scan while it is an access point
elif [[ $(show GENERAL.STATE device show "$DEVICE") != "$DISCONNECTED "* ]]; then
    exit 0
fi
# A profile that was taken down by hand no longer starts by itself, so that is done here.
join_one_in_reach "${known[@]}" || nmcli connection up id "$HOTSPOT"
