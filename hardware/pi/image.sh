#!/usr/bin/env bash
# Makes a card image: a copy of a stock Raspberry Pi OS image, in which the installer has been run.
set -euo pipefail
shopt -s inherit_errexit
umask 022
export PATH=$PATH:/usr/sbin:/sbin

HERE=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
readonly HERE SOURCE=${HERE%/hardware/pi}
# shellcheck source-path=SCRIPTDIR
source "$HERE/common.sh"

readonly ROOM=700M SECTOR_BYTES=512
readonly NEEDS="sudo apt install e2fsprogs fdisk mtools qemu-user-static xz-utils"

usage() {
    cat <<END
usage: ./run image STOCK.img[.xz] [CARD.img]

Installs the companion into a copy of a Raspberry Pi OS (64-bit) image, by default dist/$NAME.img.
Beside it goes a manifest, which you open in Raspberry Pi Imager 2. It needs Linux, sudo and the internet.
END
}

fail() {
    echo "image: $*" >&2
    exit 1
}

check_request() {
    local tool
    [[ -f $stock ]] || fail "There is no file ${stock@Q}."
    [[ $card == *.img ]] || fail "The new image's name must end in .img, and ${card@Q} does not."
    [[ ! $card -ef $stock ]] || fail "The new image would replace the stock one. Give it another name."
    [[ $(uname) == Linux ]] || fail "This needs Linux. Elsewhere, write the stock image and use ./run install on the Pi."
    for tool in mcopy resize2fs sfdisk xz; do
        command -v "$tool" >/dev/null || fail "There is no $tool. On Debian or Ubuntu: $NEEDS"
    done
}

# Copies the stock image, finds its boot and root partitions, and makes room in the second.
copy_stock() {
    local starts
    case $stock in
    *.xz) xz --decompress --stdout -- "$stock" >"$draft" ;;
    *) cp --sparse=always -- "$stock" "$draft" ;;
    esac || fail "${stock@Q} could not be copied. Is it whole, and is there room for it?"
    mapfile -t starts < <(sfdisk --quiet --list --output Start "$draft" 2>/dev/null | tail -n +2)
    ((${#starts[@]} == 2)) || fail "${stock@Q} is not a Raspberry Pi OS image, which has two partitions."
    boot_offset=$((starts[0] * SECTOR_BYTES)) root_offset=$((starts[1] * SECTOR_BYTES))
    truncate --size "+$ROOM" "$draft"
    sfdisk --quiet --no-reread --no-tell-kernel -N 2 "$draft" <<<", +"
}

mount_root() {
    loop=$(losetup --find --show --offset "$root_offset" "$draft")
    e2fsck -fp "$loop" >/dev/null || (($? == 1)) || fail "The system in ${stock@Q} is damaged. Download it again."
    resize2fs "$loop" &>/dev/null || fail "The system in ${stock@Q} could not be given more room."
    mount "$loop" "$root"
    [[ -d $root${BOOT_CONFIG%/*} ]] || fail "${stock@Q} is not Raspberry Pi OS Bookworm or later."
    # A system that has run has made its secrets, and every card written from it would share them.
    [[ ! -e $root$SETTINGS ]] || fail "${stock@Q} already has a table in it. Start from a stock image."
    mount -t proc proc "$root/proc"
    mount -t tmpfs -o mode=755 tmpfs "$root/dev" # a few harmless devices, and none of this computer's disks
    cp -a /dev/{null,zero,random,urandom,tty,fd,stdin,stdout,stderr} "$root/dev"
    mount -t tmpfs tmpfs "$root/run"
    mount -t tmpfs tmpfs "$root${BOOT_CONFIG%/*}"
    if [[ -f $root/etc/resolv.conf ]]; then mount --bind -o ro /etc/resolv.conf "$root/etc/resolv.conf"; fi
}

# Runs one of the card's own commands, with nothing of this computer's environment.
inside() {
    env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 SYSTEMD_OFFLINE=1 QEMU_CPU=cortex-a53 \
        "${enter[@]}" chroot "$root" "$@"
}

# Without systemd, as in a container, nothing has told the kernel about qemu. From Linux 6.7 on, a user namespace can be
# told without the rest of the computer. An idle process holds that namespace open.
register_qemu() {
    local folder=/proc/sys/fs/binfmt_misc map
    coproc HOLDER { exec unshare --user --mount sh -c 'echo && exec cat'; }
    read -ru "${HOLDER[0]}" || return
    for map in uid_map gid_map; do echo "0 0 65536" >"/proc/$HOLDER_PID/$map" || return; done
    enter=(nsenter --target "$HOLDER_PID" --user --mount)
    "${enter[@]}" sh -c "mount -t binfmt_misc none $folder && cat /usr/lib/binfmt.d/qemu-aarch64.conf >$folder/register"
}

install_inside() {
    local boot=$draft@@$boot_offset
    { inside true || { register_qemu && inside true; }; } 2>/dev/null ||
        fail "This computer cannot run the image's programs. On Debian or Ubuntu: $NEEDS"
    mcopy -i "$boot" ::config.txt "$root$BOOT_CONFIG" || fail "${stock@Q} has no config.txt in its first partition."
    mkdir -p "$root$CARD_SOURCE"
    tar -cC "$SOURCE" --exclude __pycache__ --owner 0 --group 0 --mode u=rwX,go=rX \
        run LICENSE README.md pyproject.toml companion calibration hardware web | tar -xC "$root$CARD_SOURCE"
    inside bash "$CARD_SOURCE/hardware/pi/install.sh" --image
    mcopy -o -i "$boot" "$root$BOOT_CONFIG" ::config.txt
}

release_draft() {
    if [[ ${HOLDER_PID:-} ]]; then kill "$HOLDER_PID" && wait; fi
    if mountpoint --quiet "$root"; then umount --recursive "$root"; fi
    if [[ $loop ]]; then losetup --detach "$loop"; fi
    loop=''
}

build() {
    local init_format=systemd manifest=${card%.img}.rpi-imager-manifest
    draft=$card.part root=$(mktemp -d) loop='' enter=()
    trap 'release_draft; rm -f "$draft"; rmdir "$root"' EXIT
    trap 'exit 130' INT TERM HUP
    echo "Copy $stock"
    copy_stock
    mount_root
    install_inside
    [[ -e $root/usr/bin/cloud-init ]] && init_format=cloudinit-rpi
    release_draft
    mv -f "$draft" "$card"
    python3 -I "$HERE/manifest.py" "$card" "$init_format" >"$manifest"
    chown --reference "${card%/*}" "$card" "$manifest" || true # some disks have no owners
    echo "Made $card. To write it to a card, open $manifest in Raspberry Pi Imager 2."
}

case ${1:-} in
-h | --help) usage && exit ;;
"" | -*) usage >&2 && exit 2 ;;
esac
(($# <= 2)) || { usage >&2 && exit 2; }
stock=$1 card=$(realpath --canonicalize-missing -- "${2:-$SOURCE/dist/$NAME.img}")
check_request
if [[ $$ == 1 ]]; then
    build
else
    # In namespaces of its own, so that no mount and no daemon that apt starts can outlive it.
    mkdir -p "${card%/*}"
    as_root=()
    [[ $(id -u) == 0 ]] || as_root=(sudo --)
    "${as_root[@]}" unshare --mount --pid --fork --kill-child --mount-proc bash "$HERE/image.sh" "$stock" "$card"
fi
