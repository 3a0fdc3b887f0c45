# shellcheck shell=bash
# What the companion needs of the operating system: packages, an account, I2C, settings, Wi-Fi and the hotspot.

readonly BLOCK_START="# $NAME: from here" BLOCK_END="# $NAME: to here"

# Prints why this computer will not do, if it will not.
unfit() {
    if [[ ! -f $ROOT$BOOT_CONFIG ]]; then
        echo "This is not Raspberry Pi OS Bookworm or later: it has no $BOOT_CONFIG. On a laptop, try ./run demo."
    elif [[ $(pi dpkg --print-architecture) != arm64 ]]; then
        echo "This is the 32-bit system, for which there is no OpenCV. Write Raspberry Pi OS (64-bit) to the card."
    elif ! pi python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "This system's Python is older than 3.11. Write Raspberry Pi OS Bookworm or Trixie to the card."
    elif [[ $1 == on && -z $(pi raspi-config nonint get_wifi_country) ]]; then
        echo "A hotspot needs the Wi-Fi country. Set yours first, as in: sudo raspi-config nonint do_wifi_country GB"
    fi
}

install_packages() {
    local package missing=()
    for package in "$@"; do
        [[ $(pi dpkg-query --show --showformat "\${db:Status-Status}" "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    pi apt-get update || fail "apt could not fetch its lists. Is the Pi online?"
    DEBIAN_FRONTEND=noninteractive pi apt-get install --yes --no-install-recommends "${missing[@]}" ||
        fail "apt could not install ${missing[*]}."
}

make_account() {
    pi id "$ACCOUNT" &>/dev/null ||
        pi useradd --system --user-group --home-dir "$DATA" --no-create-home --shell /usr/sbin/nologin "$ACCOUNT"
    mkdir -p "$ROOT$DATA"
    chmod 750 "$ROOT$DATA"
    pi chown -R "$ACCOUNT:" "$ROOT$DATA"
    put "$RULE" <"$HERE/power-off.rules"
    [[ -e $ROOT$SETTINGS ]] || return 0
    # The settings hold the hotspot's password, and perhaps a stream's.
    pi chown "root:$ACCOUNT" "$ROOT$SETTINGS"
    chmod 640 "$ROOT$SETTINGS"
}

remove_account() {
    rm -rf "$ROOT$DATA" "$ROOT/etc/${NAME:?}"
    if pi id "$ACCOUNT" &>/dev/null; then pi userdel "$ACCOUNT"; fi
}

i2c_is_configured() {
    grep -qsF "$BLOCK_START" "$ROOT$BOOT_CONFIG"
}

# A block of our own rather than raspi-config, which cannot set the speed, and whose edits could not be told apart later.
switch_on_i2c() {
    put "$MODULES" <<<i2c-dev
    i2c_is_configured && return
    local before
    before=$(sed '$a\' "$ROOT$BOOT_CONFIG" && echo .) # ends its last line, and keeps any blank ones
    put "$BOOT_CONFIG" <<END
${before%.}$BLOCK_START
[all]
dtparam=i2c_arm=on
dtparam=i2c_arm_baudrate=400000
$BLOCK_END
END
}

restore_i2c() {
    rm -f "$ROOT$MODULES"
    i2c_is_configured || return 0
    # Only our own lines go, whatever has been done to the block since.
    local after
    after=$(sed -E "/^$BLOCK_START/,+4{/^(# $NAME: |\[all\]|dtparam=i2c_arm(=|_baudrate=))/d}" \
        "$ROOT$BOOT_CONFIG" && echo .)
    printf %s "${after%.}" | put "$BOOT_CONFIG"
}

write_first_settings() {
    [[ -e $ROOT$SETTINGS ]] && return
    local password
    password=$(head -c 512 /dev/urandom | LC_ALL=C tr -dc a-hjkmnp-z2-9) # none that look alike on the OLED
    sed -e "s|^folder = \"\"|folder = \"$DATA\"|" -e "s|^password = \"\"|password = \"${password:0:10}\"|" \
        "$SOURCE/companion/cli/settings/settings.toml" | put "$SETTINGS" 640
}

# Whatever is in an image is on every card that is written from it, so each card makes its own settings.
defer_first_settings() {
    put "/etc/systemd/system/$FIRST_BOOT" <"$HERE/$FIRST_BOOT"
    pi systemctl enable --quiet "$FIRST_BOOT"
}

remove_first_boot() {
    [[ -e $ROOT/etc/systemd/system/$FIRST_BOOT ]] || return 0
    pi systemctl disable --quiet "$FIRST_BOOT"
    rm -rf "$ROOT/etc/systemd/system/$FIRST_BOOT" "$ROOT$CARD_SOURCE"
}

# A dozing radio makes each tap wait for the router's next beacon. This takes effect when the Pi next joins a network.
keep_wifi_awake() {
    put "$WIFI_CONFIG" <<END
[connection-$NAME]
# 2 is "disable".
wifi.powersave=2
END
    pi nmcli general reload conf 2>/dev/null || true # it fails only when NetworkManager is not running, which then reads it later
}

# The lowest priority makes it a fallback, so this never cuts the Wi-Fi that the installer is being run over.
make_hotspot() {
    local name password profile
    name=$(setting hotspot.name)
    password=$(setting hotspot.password)
    [[ $password ]] || fail "The hotspot needs a password: set one under [hotspot] in $SETTINGS."
    # Plain WPA2 on 2.4 GHz is what every Pi's radio and every phone have in common. Left to NetworkManager, the
    # channel might be 13, which American phones do not see.
    profile=$(pi nmcli --offline connection add type wifi con-name skirmish-hotspot ssid "$name" \
        connection.uuid 5c1e7a52-6b0d-4f6e-9d3a-7ab1e0c0ffee connection.autoconnect-priority -999 \
        wifi.mode ap wifi.band bg wifi.channel 6 wifi-sec.key-mgmt wpa-psk wifi-sec.psk "$password" \
        wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp wifi-sec.pmf disable \
        ipv4.method shared ipv4.addresses 10.42.0.1/24 ipv6.method disabled)
    put "$HOTSPOT" 600 <<<"$profile"
    pi nmcli connection reload
    pi nmcli radio wifi on
    put "$WIFI_SCRIPT" 755 <"$HERE/choose-wifi.sh"
    put "$WIFI_UNITS.service" <"$HERE/$WIFI_CHOOSER.service"
    put "$WIFI_UNITS.timer" <"$HERE/$WIFI_CHOOSER.timer"
    pi systemctl daemon-reload
    pi systemctl enable --quiet --now "$WIFI_CHOOSER.timer"
    echo "    Where no known Wi-Fi is in reach, join \"$name\" with the password $password"
}

remove_hotspot() {
    if [[ -e $ROOT$WIFI_UNITS.timer ]]; then
        pi systemctl disable --quiet --now "$WIFI_CHOOSER.timer"
        rm -f "$ROOT$WIFI_SCRIPT" "$ROOT$WIFI_UNITS.service" "$ROOT$WIFI_UNITS.timer"
        pi systemctl daemon-reload
    fi
    [[ -e $ROOT$HOTSPOT ]] || return 0
    rm "$ROOT$HOTSPOT"
    pi nmcli connection reload
}
